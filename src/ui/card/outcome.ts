import type { CallFacts } from '../../shared/call-facts.ts'
import type { LiveCall } from '../../shared/live.ts'

/** `interrupted` is by DSH's own end, so that nobody saw how the command ended. */
export type CallError = 'stopped' | 'interrupted' | 'failed'

export interface Outcome {
  /** `unreachable` is for what was going on when DSH stopped answering. */
  state: 'awaiting-approval' | 'running' | 'stopping' | 'unreachable' | 'exited' | 'killed' | 'timed-out' | CallError
  /** The exit code or the signal. */
  detail?: string
}

const STARTED_JOB = /^started background job (\S+)/
// Some versions of DSH put a line of advice after this marker.
const MOVED_TO_JOB = /(?:^|\n)\[still running[^\]\n]*moved to background job ([^\]\s]+)\](?:\n.+)?$/
const ENDING = /(?:^|\n)\[(?:exit code: (-?\d+)|killed by signal: ([^\]\n]+))\]$/
/** DSH shortened the result, or its persistent shell ended: the lack of a marker then says nothing. */
const NO_EXIT_STATUS = /Full formatted result stored at: .*$|(?:^|\n)\[shell (?:exited|killed)[^\]\n]*\](?:\n.*)?$/
/** Notes for the model about its wait. The card says the same from data, in the page's language. */
const WAIT_NOTE =
  /^\[note: (?:the output matched wait_for|nothing matched wait_for|the pattern was given up: .*|the user has sent a message; read it first|waits are limited to .*)\]$/
const MAX_NOTES = 8

export function outcomeOf({
  runningSince,
  isStopping,
  timedOut,
  stopped,
  signal,
  exitCode,
}: LiveCall): Outcome | undefined {
  if (runningSince !== undefined) return { state: isStopping ? 'stopping' : 'running' }
  if (timedOut || stopped) return { state: timedOut ? 'timed-out' : 'stopped' }
  if (signal) return { state: 'killed', detail: signal }
  if (exitCode === undefined) return undefined
  return exitCode === null ? { state: 'failed' } : { state: 'exited', detail: String(exitCode) }
}

/** For DSH's own tools and older logs, which have only the text. It reads no more than DSH's card does, and the job. */
export function factsFromText(result: string, askedForJob: boolean): CallFacts {
  const [ending, exitCode, signal] = ENDING.exec(result) ?? []
  if (ending) return signal ? { exitCode: null, signal } : { exitCode: Number(exitCode) }
  const jobId = (askedForJob ? STARTED_JOB : MOVED_TO_JOB).exec(result)?.[1]
  return jobId ? { jobId } : NO_EXIT_STATUS.test(result) ? {} : { exitCode: 0 }
}

/** The text without the markers that these facts account for. */
export function outputOf(result: string, { jobId, signal, exitCode, wait }: CallFacts): string {
  if (result === `started background job ${jobId}`) return ''
  const marker = signal ? `[killed by signal: ${signal}]` : exitCode ? `[exit code: ${exitCode}]` : ''
  let body = result
  if (jobId !== undefined) body = result.replace(MOVED_TO_JOB, '')
  else if (marker && result.endsWith(marker)) body = result.slice(0, -marker.length).replace(/\n$/, '')
  if (wait) body = withoutWaitNotes(body)
  return body === '(no output)' ? '' : body
}

export function withoutWaitNotes(text: string): string {
  const lines = text.split('\n')
  return lines.filter((line, index) => index < lines.length - MAX_NOTES || !WAIT_NOTE.test(line)).join('\n')
}

/** DSH passes on the code of its own errors only, so a plugin's cancellation is known by its words. */
export function errorState(result: string, code: unknown): CallError {
  if (code === 'TOOL_OUTCOME_UNKNOWN' || code === 'TOOL_NOT_STARTED') return 'interrupted'
  return code === 'ABORTED' || code === 'interrupted' || result === 'Error: tool call aborted' ? 'stopped' : 'failed'
}

export function isOpen({ state }: Outcome): boolean {
  return ['awaiting-approval', 'running', 'stopping', 'unreachable'].includes(state)
}

export function isFailure(outcome: Outcome): boolean {
  return outcome.state === 'exited' ? outcome.detail !== '0' : !isOpen(outcome)
}
