import type { Clock } from '../../base/clock.ts'
import type { Disposer } from '../../base/disposers.ts'
import type { Scope } from '../../base/injection.ts'
import { Tokens } from '../../base/tokens.ts'
import { HostAgent } from '../../host/agent.ts'
import { CHANNELS } from '../../host/jobs.ts'
import type { InputArguments } from '../validation/input-arguments.ts'
import { OutputWatch } from './output-watch.ts'
import type { RunningJob } from './running-jobs.ts'
import { onSteeringAfterGrace, STEERING_NOTE } from './steering.ts'
import { WaitingRules } from './waiting-rules.ts'

/** Without a pattern, an answer is taken to be whole after this pause, or this long after it began. */
const PAUSE_MS = 200
const LONGEST_ANSWER_MS = 2000
const LAST_SEARCH_MS = 1000

/**
 * The wait of `job_input`, for a match or else for any output. The job's end, a cancel, the timeout, the cap and a
 * steering message end it too. After input, only what is printed from now on counts: an unread prompt is no answer.
 */
export async function waitForJob(
  { get }: Scope,
  { listed, execution: { output } }: RunningJob,
  { text, eof, waitFor }: InputArguments,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<{ matched?: boolean; notes: string[] }> {
  const clock = get<Clock>(Tokens.clock)
  const capMs = get(WaitingRules).longestWaitMs ?? Infinity
  const hasTyped = text !== '' || eof
  const over = new AbortController()
  const notes: string[] = []
  const end = (note?: string): void => {
    if (note && !over.signal.aborted) notes.push(note)
    over.abort()
  }

  const watch = waitFor && new OutputWatch(waitFor, clock, end)
  watch?.follow(output, hasTyped ? undefined : listed.unread)
  const disposers: Disposer[] = [
    capMs < timeoutMs
      ? clock.after(capMs, () => end(`waits are limited to ${capMs / 1000} s`))
      : clock.after(timeoutMs, end),
    onSteeringAfterGrace(get(HostAgent), clock, () => end(STEERING_NOTE)),
  ]
  // After the end of input, the job's own end is what is worth waiting for.
  if (!watch && !eof) {
    let cancelPause: Disposer | undefined
    let counts = !hasTyped
    const onOutput = (printed: string, unfinished: string): void => {
      if (!counts || (printed === '' && unfinished === '')) return
      if (cancelPause) cancelPause()
      else disposers.push(clock.after(LONGEST_ANSWER_MS, end))
      cancelPause = clock.after(PAUSE_MS, end)
    }
    onOutput(listed.unread.stdout, listed.unread.stderr)
    if (hasTyped) output.release()
    disposers.push(...CHANNELS.map((channel) => output[channel].follow(onOutput)), () => cancelPause?.())
    counts = true
  }

  await listed.untilEnd(AbortSignal.any([signal, over.signal]))
  for (const dispose of disposers) dispose()
  if (!watch) return { notes }
  const cancelLimit = clock.after(signal.aborted ? 0 : LAST_SEARCH_MS, () => watch.close())
  await watch.search()
  cancelLimit()
  watch.close()
  return { matched: watch.hasMatched, notes: [...watch.notes, ...notes] }
}
