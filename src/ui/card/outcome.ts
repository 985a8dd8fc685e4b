import type { CallFacts } from '../../shared/call-facts.ts'

export interface Outcome {
  state: 'awaiting-approval' | 'running' | 'exited' | 'killed' | 'timed-out' | 'stopped' | 'failed'
  /** The exit code or the signal. */
  detail?: string
}

const STARTED_JOB = /^started background job (\S+)/
// Some versions of DSH put a line of advice after this marker.
const MOVED_TO_JOB = /(?:^|\n)\[still running[^\]\n]*moved to background job ([^\]\s]+)\](?:\n.+)?$/
const ENDING = /(?:^|\n)\[(?:exit code: (-?\d+)|killed by signal: ([^\]\n]+))\]$/
/** DSH shortened the result, or its persistent shell ended: the lack of a marker then says nothing. */
const NO_EXIT_STATUS = /Full formatted result stored at: .*$|(?:^|\n)\[shell (?:exited|killed)[^\]\n]*\](?:\n.*)?$/

export function outcomeOf({ activity, timedOut, stopped, signal, exitCode }: CallFacts): Outcome | undefined {
  if (activity) return { state: activity }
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

/** The text without the one marker that these facts account for. */
export function outputOf(result: string, { jobId, signal, exitCode }: CallFacts): string {
  if (jobId !== undefined) return result === `started background job ${jobId}` ? '' : result
  const marker = signal ? `[killed by signal: ${signal}]` : exitCode ? `[exit code: ${exitCode}]` : ''
  const body = marker && result.endsWith(marker) ? result.slice(0, -marker.length).replace(/\n$/, '') : result
  return body === '(no output)' ? '' : body
}

/** DSH passes on the code of its own errors only, so a plugin's cancellation is known by its words. */
export function errorOutcome(result: string, code: unknown): Outcome {
  const wasStopped = code === 'ABORTED' || code === 'interrupted' || result === 'Error: tool call aborted'
  return { state: wasStopped ? 'stopped' : 'failed' }
}

export function isFailure({ state, detail }: Outcome): boolean {
  return state === 'exited' ? detail !== '0' : state !== 'running' && state !== 'awaiting-approval'
}
