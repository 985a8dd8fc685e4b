// Reads the props that DSH gives a tool's view. Their shape has changed before, so nothing in them is trusted.
import stripAnsi from 'strip-ansi'
import { RUN_SHELL_TOOL, type RunShellMeta } from '../../shared/run-shell.ts'
import { errorOutcome, readOutcome, type Outcome } from './outcome.ts'

export interface CommandCall {
  tool: string
  description: string
  command: string
  grammar: 'bash' | 'powershell'
  /** Absent where the result does not say. */
  outcome?: Outcome
  /** Absent until there is a result. */
  output?: string
  directory?: string
  shell?: string
  /** Set when the command ran outside the sandbox, with the tool's own explanation if it gave one. */
  unsandboxed?: { note?: RunShellMeta['note'] }
}

type Fields = Record<string, unknown>

const RUN_SHELL_HEADER = /^\[shell: (.*); ran on: (host|direct \(unsandboxed\))\](?:\n|$)/

/** Gives nothing for props that it does not know. */
export function readCall(props: Fields): CommandCall | undefined {
  const block = fields(props.block)
  const tool = text(props.toolName)
  const isSettled = block.kind === 'tool-result'
  if (!tool || ![undefined, 'preparing', 'start', 'result'].includes(props.phase as string)) return undefined
  const args = props.phase === 'preparing' ? { command: '' } : parseArguments(isSettled ? fields(block.call) : block)
  if (typeof args.command !== 'string' || (isSettled && !Array.isArray(block.content))) return undefined

  const call: CommandCall = {
    tool,
    description: text(args.description) ?? '',
    command: args.command,
    grammar: tool === 'pwsh' ? 'powershell' : 'bash',
    directory: text(fields(block.meta).cwd) ?? text(args.workdir) ?? text(props.cwd),
  }
  if (!isSettled) return { ...call, outcome: { state: 'running' } }
  const result = stripAnsi(resultText(block))
  if (block.isError) return { ...call, output: result, outcome: errorOutcome(result, fields(block.error).code) }
  if (tool === RUN_SHELL_TOOL) return { ...call, ...readRunShell(result, fields(block.meta)) }
  return {
    ...call,
    ...readOutcome(result, args.run_in_background === true),
    ...(args.sandbox_permissions === 'danger-full-access' && { unsandboxed: {} }),
  }
}

/** All the words that unknown props hold. */
export function plainText(props: Fields): string {
  const block = fields(props.block)
  const parts = [text(fields(block.call).argsRaw) ?? text(block.argsRaw), resultText(block)]
  return parts.filter(Boolean).join('\n')
}

/** A call inside a PTC program has no metadata, so the first line of the text stands in. */
function readRunShell(result: string, meta: Fields): Partial<CommandCall> {
  const [header = '', shell, ranOn = meta.ranOn] = RUN_SHELL_HEADER.exec(result) ?? []
  const { output, outcome } = readOutcome(result.slice(header.length), false)
  const { en, zh } = fields(meta.note)
  const note = typeof en === 'string' && typeof zh === 'string' ? { en, zh } : undefined
  return {
    output,
    outcome: recordedOutcome(meta, outcome),
    shell,
    grammar: /^(pwsh|powershell)/i.test(text(meta.shell) ?? shell ?? '') ? 'powershell' : 'bash',
    ...(ranOn === 'direct (unsandboxed)' && { unsandboxed: { note } }),
  }
}

/** A command can print something that looks like a marker, but it cannot write the metadata. */
function recordedOutcome({ jobId, signal, exitCode }: Fields, fromText: Outcome | undefined): Outcome | undefined {
  if (typeof jobId === 'string') return { state: 'background', detail: jobId }
  if (fromText?.state === 'timed-out') return fromText
  if (typeof signal === 'string') return { state: 'killed', detail: signal }
  return typeof exitCode === 'number' ? { state: 'exited', detail: String(exitCode) } : fromText
}

function parseArguments({ argsRaw }: Fields): Fields {
  try {
    return fields(JSON.parse(argsRaw as string))
  } catch {
    // A model can send arguments that are not JSON.
    return {}
  }
}

function resultText({ content }: Fields): string {
  return [content]
    .flat()
    .flatMap((part) => text(part) ?? text(fields(part).text) ?? [])
    .join('\n')
}

function fields(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {}
}

function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}
