import { jobTools } from './job-tools.ts'
import type { Jobs } from './jobs.ts'
import type { Kernel } from './kernel.ts'
import { presetOf, SCOPE } from './layers.ts'
import type { SystemPrompt } from './system-prompt.ts'
import type { Tools } from './tools.ts'

export type Presets = ReturnType<typeof createPresets>
export type PresetName = 'standard' | 'cordis' | 'minimal' | 'ptc'

const TEXT = { type: 'string' }

/** The shipped presets. Their shell and file tools only record the call, in `hostToolCalls`. */
export function createPresets(kernel: Kernel, tools: Tools, prompt: SystemPrompt, jobs: Jobs) {
  const { modern, shellTool, options } = kernel
  const hostToolCalls: { agent: object; name: string; arguments: any }[] = []
  const presets = {
    standard: { id: 'standard' },
    cordis: { id: 'cordis' },
    minimal: { id: 'minimal' },
    ptc: { id: modern ? 'ptc' : 'code' },
  }

  const recordingTool = (name: string, properties: object) => ({
    name,
    description: `The host's ${name}.`,
    parameters: { type: 'object', properties },
    output: { schema: TEXT, render: (_args: unknown, text: string) => [{ type: 'text', text }] },
    async execute(args: unknown, { agent }: any) {
      hostToolCalls.push({ agent, name, arguments: args })
      return `host ${name} ran`
    },
  })

  function addTools(preset: object, definitions: { name: string }[]) {
    for (const definition of definitions) tools.definitions.add(preset, definition, definition.name)
  }

  for (const preset of [presets.standard, presets.cordis, presets.ptc]) {
    addTools(preset, [
      recordingTool(shellTool, shellParameters(kernel)),
      ...['read', 'read_image', 'write', 'edit'].map((name) => recordingTool(name, { file_path: TEXT })),
      ...['glob', 'grep'].map((name) => recordingTool(name, { pattern: TEXT, path: TEXT })),
    ])
    if (modern) {
      const files = { type: 'array', items: { type: 'object', properties: { path: TEXT } } }
      addTools(preset, [recordingTool('apply_patch', { input: TEXT }), recordingTool('present', { files })])
    }
    if (!options.without?.includes('jobs')) addTools(preset, jobTools(kernel, jobs))
    const section = { name: `tool:${shellTool}`, order: prompt.shellOrder, text: `The host's ${shellTool} guidance.` }
    prompt.sections.add(preset, section, section.name)
  }

  addTools(presets.minimal, [
    recordingTool(shellTool, { command: TEXT }),
    recordingTool('str_replace_editor', { command: TEXT, path: TEXT }),
  ])
  prompt.sections.add(
    presets.minimal,
    { name: 'persona', order: 0, text: 'Minimal persona.', complete: true },
    'persona',
  )

  return {
    service: { composedPreset: (ctx: any) => presetOf.get(ctx[SCOPE])?.id },
    find: (name: string) => presets[(name === 'code' ? 'ptc' : name) as PresetName],
    hostToolCalls,
  }
}

function shellParameters({ options }: Kernel) {
  return {
    description: TEXT,
    command: TEXT,
    timeoutMs: { type: 'number' },
    workdir: TEXT,
    ...(options.enableRunInBackground !== false && { run_in_background: { type: 'boolean' } }),
    ...(options.confines !== false && {
      sandbox_permissions: { type: 'string', enum: ['workspace-write', 'danger-full-access'] },
      justification: TEXT,
    }),
  }
}
