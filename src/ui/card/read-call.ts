// Reads the props that DSH gives a tool's view. Their shape has changed before, so nothing in them is trusted.
import stripAnsi from 'strip-ansi'
import { readFacts, type WaitEnding } from '../../shared/call-facts.ts'
import { JOB_INPUT_TOOL } from '../../shared/job-input.ts'
import type { LatestOutput, LiveCall } from '../../shared/live.ts'
import { FULL_ACCESS } from '../../shared/modes.ts'
import { RUN_SHELL_TOOL } from '../../shared/run-shell.ts'
import type { Words } from '../../shared/words.ts'
import {
  errorState,
  factsFromText,
  outcomeOf,
  outputOf,
  withoutWaitNotes,
  type CallError,
  type Outcome,
} from './outcome.ts'

export interface Wait {
  pattern?: string
  /** Absent while it lasts. A result of an earlier release may say no more than `unmatched`. */
  ending?: WaitEnding | 'unmatched'
}

export interface CommandCall extends Pick<LiveCall, 'jobId' | 'exitCode' | 'signal' | 'shell' | 'runningSince'> {
  tool: string
  description: string
  command: string
  grammar: 'bash' | 'powershell'
  /** Of the command or the job. Absent where nothing says. */
  outcome?: Outcome
  /** For `job_input`, whose `command` is the text that it types, and whose own fate is not its job's. */
  input?: { endsInput: boolean; fate?: 'awaiting-approval' | CallError; lacksNewline?: boolean }
  wait?: Wait
  /** From the result, so absent until there is one. */
  output?: string
  /** Shown in place of `output`. */
  latest?: LatestOutput
  directory?: string
  /** Set when the command ran outside the sandbox, with the tool's own explanation if it gave one. */
  unsandboxed?: { note?: Words }
}

type Fields = Record<string, unknown>

const RUN_SHELL_HEADER = /^\[shell: (.*); ran on: (host|direct \(unsandboxed\))\](?:\n|$)/
const JOB_STATUS = /(?:^|\n)\[status: [^\]\n]*\]$/
const NO_NEWLINE = /(?:^|\n)\[note: the text did not end in a newline[^\]\n]*\]$/

/** Gives nothing for props that it does not know. `live` is what the plugin's other half knows of the call now. */
export function readCall(props: Fields, live: LiveCall = {}): CommandCall | undefined {
  const block = fields(props.block)
  const tool = text(props.toolName)
  const isSettled = block.kind === 'tool-result'
  if (!tool || ![undefined, 'preparing', 'start', 'result'].includes(props.phase as string)) return undefined
  const args = props.phase === 'preparing' ? { command: '' } : parseArguments(isSettled ? fields(block.call) : block)
  if (isSettled && !Array.isArray(block.content)) return undefined
  const result = isSettled ? stripAnsi(resultText(block)) : undefined
  const error = result !== undefined && block.isError ? errorState(result, fields(block.error).code) : undefined
  const parts = { tool, args, meta: fields(block.meta), result, error }
  if (tool === JOB_INPUT_TOOL) return readJobInput(parts, live)
  return typeof args.command === 'string' ? readCommand(args.command, parts, live) : undefined
}

interface Parts {
  tool: string
  args: Fields
  meta: Fields
  result: string | undefined
  error: CallError | undefined
}

function readCommand(command: string, { tool, args, meta, result, error }: Parts, live: LiveCall): CommandCall {
  const recorded = readFacts(meta)
  // Some providers use a call's id again, so what is known of another job says nothing.
  const isOfJob = recorded.jobId !== undefined && recorded.jobId === live.jobId
  const known: LiveCall =
    recorded.jobId === undefined
      ? { ...live, ...recorded }
      : { ...recorded, exitCode: undefined, signal: undefined, ...(isOfJob && live) }
  const pattern = text(args.wait_for)
  const call: CommandCall = {
    tool,
    description: text(args.description) ?? '',
    command,
    grammar: tool === 'pwsh' ? 'powershell' : 'bash',
    // Without `workdir`, a persistent shell may be anywhere.
    directory: known.cwd ?? text(args.workdir),
    shell: known.shell,
    ...(known.unsandboxed && { unsandboxed: {} }),
  }
  if (result === undefined) {
    const { isAwaitingApproval, isStopping, runningSince, latest } = known
    const state = isAwaitingApproval ? 'awaiting-approval' : isStopping ? 'stopping' : 'running'
    return {
      ...call,
      outcome: { state },
      runningSince,
      latest,
      ...(pattern && !isAwaitingApproval && { wait: { pattern } }),
    }
  }
  if (error) {
    const latest = error === 'stopped' ? (readLatest(meta.latest) ?? known.latest) : undefined
    const wait = pattern !== undefined && error === 'stopped' ? ({ pattern, ending: 'cancelled' } as const) : undefined
    return { ...call, output: result, latest, wait, outcome: { state: error } }
  }

  const [header = '', shell = known.shell, ranOn] = (tool === RUN_SHELL_TOOL && RUN_SHELL_HEADER.exec(result)) || []
  const body = result.slice(header.length)
  const hasEnding = known.jobId !== undefined || known.exitCode !== undefined
  const facts: LiveCall = hasEnding ? known : factsFromText(body, args.run_in_background === true)
  const isUnsandboxed =
    known.unsandboxed ?? (ranOn === 'direct (unsandboxed)' || args.sandbox_permissions === FULL_ACCESS)
  return {
    ...call,
    output: outputOf(body, facts),
    outcome: outcomeOf(facts),
    exitCode: facts.exitCode,
    signal: facts.signal,
    shell,
    ...(facts.jobId !== undefined && { jobId: facts.jobId, runningSince: facts.runningSince, latest: facts.latest }),
    ...(facts.wait && { wait: { pattern, ending: facts.wait } }),
    ...(/^(pwsh|powershell)/i.test(shell ?? '') && { grammar: 'powershell' }),
    ...(isUnsandboxed && { unsandboxed: { note: noteIn(meta) } }),
  }
}

/** Inside a program there is no metadata, so all that `live` knows is taken from there. */
function readJobInput({ tool, args, meta, result, error }: Parts, live: LiveCall): CommandCall {
  const [jobId, pattern, typed, endsInput] = [
    text(args.job_id),
    text(args.wait_for),
    text(args.text),
    args.eof === true,
  ]
  const { label, status, exitCode } = fields(meta.job)
  const ended = status === 'killed' ? 'stopped' : status === 'failed' ? 'failed' : undefined
  const call: CommandCall = {
    tool,
    description: text(label) ?? live.label ?? '',
    command: typed ?? '',
    grammar: 'bash',
    input: { endsInput, fate: live.isAwaitingApproval ? 'awaiting-approval' : error },
    jobId,
    outcome: outcomeOf(live) ?? (ended ? { state: ended } : outcomeOf(readFacts({ exitCode }))),
    runningSince: live.runningSince,
    shell: live.shell,
    ...((meta.mode === FULL_ACCESS || live.unsandboxed) && { unsandboxed: {} }),
  }
  if (result === undefined)
    return { ...call, latest: live.latest, ...(!live.isAwaitingApproval && { wait: { pattern } }) }
  if (error && error !== 'stopped') return { ...call, output: result }
  if (error) return { ...call, ...(pattern && { wait: { pattern, ending: 'cancelled' } }) }

  const noted = withoutWaitNotes(result.replace(JOB_STATUS, ''))
  const output = noted.replace(NO_NEWLINE, '')
  const told = typeof meta.matched === 'boolean' ? (meta.matched ? 'matched' : 'unmatched') : undefined
  // Much input gets no answer, so that the time ran out is no news.
  const ending = live.wait === 'timeout' && typed && !pattern ? undefined : (live.wait ?? told)
  return {
    ...call,
    input: { endsInput, lacksNewline: output !== noted },
    output: output === '(no new output)' ? '' : output,
    ...(ending && { wait: { pattern, ending } }),
  }
}

/** Whether the props lack something that the plugin's other half may know. */
export function needsFacts(props: Fields): boolean {
  const { jobId, unsandboxed } = readFacts(fields(props.block).meta)
  return unsandboxed === undefined || jobId !== undefined
}

/** All the words that unknown props hold. */
export function plainText(props: Fields): string {
  const block = fields(props.block)
  const parts = [text(fields(block.call).argsRaw) ?? text(block.argsRaw), resultText(block)]
  return parts.filter(Boolean).join('\n')
}

function readLatest(unchecked: unknown): LatestOutput | undefined {
  const { stdout, stderr, isCut } = fields(unchecked)
  return typeof stdout === 'string' && typeof stderr === 'string'
    ? { stdout, stderr, isCut: isCut === true }
    : undefined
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
