// Reads the props that DSH gives a tool's view. Their shape has changed before, so nothing in them is trusted.
import stripAnsi from 'strip-ansi'
import { readFacts, type CallFacts } from '../../shared/call-facts.ts'
import { JOB_INPUT_TOOL } from '../../shared/job-input.ts'
import { FULL_ACCESS } from '../../shared/modes.ts'
import { RUN_SHELL_TOOL } from '../../shared/run-shell.ts'
import type { Words } from '../../shared/words.ts'
import { errorOutcome, factsFromText, outcomeOf, outputOf, type Outcome } from './outcome.ts'

export interface CommandCall extends Pick<CallFacts, 'jobId' | 'exitCode' | 'signal'> {
  tool: string
  description: string
  command: string
  /** For `job_input`, whose `command` is the text that it types. */
  endsInput?: boolean
  grammar: 'bash' | 'powershell'
  /** The job's, if there is one. Absent where nothing says. */
  outcome?: Outcome
  /** Absent until there is a result. */
  output?: string
  directory?: string
  shell?: string
  /** Set when the command ran outside the sandbox, with the tool's own explanation if it gave one. */
  unsandboxed?: { note?: Words }
}

type Fields = Record<string, unknown>

const RUN_SHELL_HEADER = /^\[shell: (.*); ran on: (host|direct \(unsandboxed\))\](?:\n|$)/

/** Gives nothing for props that it does not know. `asked` is what the plugin's other half knows of the call now. */
export function readCall(props: Fields, asked: CallFacts = {}): CommandCall | undefined {
  const block = fields(props.block)
  const tool = text(props.toolName)
  const isSettled = block.kind === 'tool-result'
  if (!tool || ![undefined, 'preparing', 'start', 'result'].includes(props.phase as string)) return undefined
  const args = props.phase === 'preparing' ? { command: '' } : parseArguments(isSettled ? fields(block.call) : block)
  const command = tool === JOB_INPUT_TOOL ? (text(args.text) ?? '') : args.command
  if (typeof command !== 'string' || (isSettled && !Array.isArray(block.content))) return undefined

  const meta = fields(block.meta)
  const recorded = readFacts(meta)
  // Some providers use a call's id again, so what is known of another job says nothing.
  const known = recorded.jobId === undefined || recorded.jobId === asked.jobId ? { ...asked, ...recorded } : recorded
  const call: CommandCall = {
    tool,
    description: text(args.description) ?? '',
    command,
    ...(tool === JOB_INPUT_TOOL && { endsInput: args.eof === true, jobId: text(args.job_id) }),
    grammar: tool === 'pwsh' ? 'powershell' : 'bash',
    // Without `workdir`, a persistent shell may be anywhere.
    directory: known.cwd ?? text(args.workdir),
    ...(known.unsandboxed && { unsandboxed: {} }),
  }
  if (!isSettled) return { ...call, outcome: { state: known.activity ?? 'running' } }
  const result = stripAnsi(resultText(block))
  if (block.isError) return { ...call, output: result, outcome: errorOutcome(result, fields(block.error).code) }
  if (tool === JOB_INPUT_TOOL) return { ...call, output: result, ...readJobInput(meta) }

  const [header = '', shell, ranOn] = (tool === RUN_SHELL_TOOL && RUN_SHELL_HEADER.exec(result)) || []
  const body = result.slice(header.length)
  const hasEnding = known.jobId !== undefined || known.exitCode !== undefined
  const facts = hasEnding ? known : factsFromText(body, args.run_in_background === true)
  const isUnsandboxed =
    known.unsandboxed ?? (ranOn === 'direct (unsandboxed)' || args.sandbox_permissions === FULL_ACCESS)
  return {
    ...call,
    output: outputOf(body, facts),
    outcome: outcomeOf(facts),
    jobId: facts.jobId,
    exitCode: facts.exitCode,
    signal: facts.signal,
    shell,
    ...(/^(pwsh|powershell)/i.test(shell ?? '') && { grammar: 'powershell' }),
    ...(isUnsandboxed && { unsandboxed: { note: noteIn(meta) } }),
  }
}

/** Whether the props lack something that the plugin's other half may know. */
export function needsFacts(props: Fields): boolean {
  const { kind, meta } = fields(props.block)
  if (props.toolName === JOB_INPUT_TOOL) return kind !== 'tool-result'
  const { jobId, unsandboxed } = readFacts(meta)
  return unsandboxed === undefined || jobId !== undefined
}

/** All the words that unknown props hold. */
export function plainText(props: Fields): string {
  const block = fields(props.block)
  const parts = [text(fields(block.call).argsRaw) ?? text(block.argsRaw), resultText(block)]
  return parts.filter(Boolean).join('\n')
}

/** How the job stood when the call returned. Inside a program there is no metadata, and only the text says. */
function readJobInput({ text: output, job, notes, mode }: Fields): Partial<CommandCall> {
  if (typeof output !== 'string') return {}
  const { label, status, exitCode } = fields(job)
  const ended = status === 'killed' ? 'stopped' : status === 'failed' ? 'failed' : undefined
  const remarks = [notes].flat().flatMap((note) => (text(note) ? `[${String(note)}]` : []))
  return {
    description: text(label) ?? '',
    output: [stripAnsi(output).replace(/\n$/, ''), ...remarks].filter(Boolean).join('\n'),
    outcome: ended ? { state: ended } : outcomeOf(readFacts({ exitCode })),
    ...(mode === FULL_ACCESS && { unsandboxed: {} }),
  }
}

function noteIn({ note }: Fields): Words | undefined {
  const { en, zh } = fields(note)
  return typeof en === 'string' && typeof zh === 'string' ? { en, zh } : undefined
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

export function fields(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {}
}

function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}
