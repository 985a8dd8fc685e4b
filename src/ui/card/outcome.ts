export interface Outcome {
  state: 'running' | 'exited' | 'killed' | 'timed-out' | 'background' | 'stopped' | 'failed'
  /** The exit code, the signal or the job's id. */
  detail?: string
}

const STARTED_JOB = /^started background job (\S+)/
// Some versions of DSH put a line of advice after this marker.
const MOVED_TO_JOB = /(?:^|\n)\[still running[^\]\n]*moved to background job ([^\]\s]+)\](?:\n.+)?$/
const ENDING = /(?:^|\n)\[(?:exit code: (-?\d+)|killed by signal: ([^\]\n]+))\]$/
const TIMED_OUT = /(?:^|\n)\[timed out after [\d.]+ms\]$/
const STOPPED = /(?:^|\n)\[stopped: .*\]$/
/** DSH shortened the result, or its persistent shell ended: the lack of a marker then says nothing. */
const NO_EXIT_STATUS = /Full formatted result stored at: .*$|(?:^|\n)\[shell (?:exited|killed)[^\]\n]*\](?:\n.*)?$/

/** Splits the text of a shell tool's result into what to show and how the command ended. */
export function readOutcome(result: string, askedForJob: boolean): { output: string; outcome?: Outcome } {
  const [ending = '', exitCode, signal] = ENDING.exec(result) ?? []
  const body = result.slice(0, result.length - ending.length)
  const output = body === '(no output)' ? '' : body
  const jobId = ending ? undefined : (askedForJob ? STARTED_JOB : MOVED_TO_JOB).exec(result)?.[1]
  if (jobId) return { output, outcome: { state: 'background', detail: jobId } }
  if (TIMED_OUT.test(body)) return { output, outcome: { state: 'timed-out' } }
  if (STOPPED.test(body)) return { output, outcome: { state: 'stopped' } }
  if (signal) return { output, outcome: { state: 'killed', detail: signal } }
  if (!ending && NO_EXIT_STATUS.test(result)) return { output }
  return { output, outcome: { state: 'exited', detail: exitCode ?? '0' } }
}

/** DSH passes on the code of its own errors only, so a plugin's cancellation is known by its words. */
export function errorOutcome(result: string, code: unknown): Outcome {
  const wasStopped = code === 'ABORTED' || code === 'interrupted' || result === 'Error: tool call aborted'
  return { state: wasStopped ? 'stopped' : 'failed' }
}

export function isFailure({ state, detail }: Outcome): boolean {
  return state === 'exited' ? detail !== '0' : state !== 'running' && state !== 'background'
}
