import { frozenJson, violations } from './json.ts'
import type { Kernel } from './kernel.ts'
import type { Tools } from './tools.ts'

export interface ToolResult {
  isError: boolean
  content: { type: string; text: string }[]
  value?: any
  meta?: any
  error?: { message: string }
}

/** pre-execute, guards, execute, post-execute, result. `find` gives the definition this call may run. */
export async function runPipeline(kernel: Kernel, tools: Tools, exec: any, find: () => any): Promise<ToolResult> {
  const waterfall = (name: string, ...args: unknown[]) =>
    kernel.ctx.waterfall(kernel.carrier(exec.agent), name, ...args)

  async function denial() {
    const gate = await waterfall('tools/pre-execute', exec, async () => ({ kind: 'allow' }))
    if (gate.kind !== 'allow') return gate.reason ?? `tool call not allowed: ${gate.kind}`
    for (const { value: guard } of tools.guards.seenBy(exec.agent)) {
      const reason = guard(exec)
      if (reason !== undefined) return reason
    }
  }

  async function settle(): Promise<ToolResult> {
    if (exec.signal.aborted) return failure('tool call aborted before dispatch')
    const reason = await denial()
    const body = () => runBody(exec, find).catch(failure)
    const result = reason === undefined ? await waterfall('tools/execute', exec, body) : failure(reason)
    const decision = await waterfall('tools/post-execute', exec, result, async () => ({ kind: 'accept' }))
    if (decision.kind === 'block') return { isError: true, content: decision.feedback }
    if ('value' in decision) return success(exec, find(), decision.value)
    return { ...result, content: decision.content ?? result.content }
  }

  const result = await settle().catch(failure)
  kernel.notify(exec.agent, 'tools/result', Object.freeze(exec), result)
  return result
}

async function runBody(exec: any, find: () => any) {
  const definition = find()
  if (exec.signal.aborted) return failure('tool call aborted before dispatch')
  const result = success(exec, definition, await definition.execute(exec.arguments, exec))
  return exec.signal.aborted ? failure('tool call aborted') : result
}

function success(exec: any, { name, output }: any, returned: unknown): ToolResult {
  const value = frozenJson(returned)
  const problems = violations(output.schema, value)
  if (problems.length > 0) throw new Error(`tool "${name}" returned invalid output: ${problems.join('; ')}`)
  const meta = output.presentationMeta && { meta: frozenJson(output.presentationMeta(exec.arguments, value), 'meta') }
  return { isError: false, value, content: output.render(exec.arguments, value), ...meta }
}

function failure(cause: unknown): ToolResult {
  const message = cause instanceof Error ? cause.message : String(cause)
  return { isError: true, error: { message }, content: [{ type: 'text', text: `Error: ${message}` }] }
}
