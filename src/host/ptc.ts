import type { Disposer } from '../base/disposers.ts'
import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import { hostFunction } from './modules.ts'
import type { JsonSchema, ToolSchema } from './types.ts'

export const PROGRAM_TOOL = 'run_code'

const SDK_SECTION = 'tools:sdk'
const RENDERER_PACKAGES = [
  '@deepseek-ai/dsh-tools',
  '@deepseek-ai/dsh-tool-executor-ptc',
  '@deepseek-ai/dsh-tool-registry-ptc',
]

export interface SdkSchema extends ToolSchema {
  output: JsonSchema
}

type SdkRenderer = (schemas: SdkSchema[]) => string

interface Assembly {
  sections: { name: string; text: string }[]
}

/** What runs `run_code` programs. */
export function programRuntime(host: Host): { language: string; programFormat?: string } | undefined {
  return (host.ctx.get('ptcRuntime') ?? host.ctx.get('codeRuntime')) as ReturnType<typeof programRuntime>
}

/** The function with which DSH itself writes the SDK section. */
export async function sdkRenderer(host: Host): Promise<SdkRenderer | undefined> {
  const runtime = programRuntime(host)
  const name = runtime?.language === 'python' ? 'renderToolsSdkPy' : 'renderToolsSdk'
  const render = await hostFunction<(schemas: SdkSchema[], format?: string) => string>(host, RENDERER_PACKAGES, name)
  return render && ((schemas) => render(schemas, runtime?.programFormat))
}

/** Every tool that a program of this agent can call. */
export function sdkSchemas(agent: HostAgent): SdkSchema[] {
  return agent
    .visibleSchemas()
    .filter(({ name }) => name !== PROGRAM_TOOL)
    .map((schema) => ({ ...schema, output: agent.visibleTool(schema.name)?.output.schema ?? {} }))
}

/** `edit` gets the agent's SDK section as the other plugins left it. */
export function editSdkSection(host: Host, agent: HostAgent, edit: (text: string) => Promise<string>): Disposer {
  async function assemble(_: Assembly, context: { scope?: unknown }, next: () => Promise<Assembly>): Promise<Assembly> {
    const assembly = await next()
    const sdk = context.scope === agent.raw && assembly.sections.find(({ name }) => name === SDK_SECTION)
    if (!sdk || !sdk.text) return assembly
    const edited = { ...sdk, text: await edit(sdk.text) }
    return { ...assembly, sections: assembly.sections.map((section) => (section === sdk ? edited : section)) }
  }
  const stop = host.ctx.on('system-prompt/assemble', assemble, { prepend: true })
  return () => void stop()
}
