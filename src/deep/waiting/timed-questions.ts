import type { Clock } from '../../base/clock.ts'
import type { HostAgent } from '../../host/agent.ts'
import { askTimed, type Answer, type Question } from '../../host/questions.ts'
import type { ToolCall } from '../../host/types.ts'

export const DEFAULT_WAIT_SECONDS = 120
export const MAX_WAIT_SECONDS = 300

/** The answers, or why the wait ended without them. */
export type QuestionOutcome = Answer[] | 'timed-out' | 'user-wrote'

/** Asks through DSH's timed questions, and never waits for ever. */
export async function askWithLimit(
  agent: HostAgent,
  clock: Clock,
  questions: Question[],
  seconds: number | undefined,
  call: ToolCall,
): Promise<QuestionOutcome> {
  const cutShort = new AbortController()
  const stopListening = agent.onSteering(() => cutShort.abort('user-wrote'))
  // The page can hold DSH's own countdown for as long as it likes.
  const cancelTimer = clock.after(MAX_WAIT_SECONDS * 1000, () => cutShort.abort('timed-out'))
  try {
    const signal = AbortSignal.any([call.signal, cutShort.signal])
    const result = await askTimed(agent.host, agent, {
      questions,
      signal,
      callId: call.callId,
      timeoutMs: waitSeconds(seconds) * 1000,
    })
    return 'answers' in result ? result.answers : 'timed-out'
  } catch (error) {
    if (call.signal.aborted || !cutShort.signal.aborted) throw error
    return cutShort.signal.reason as QuestionOutcome
  } finally {
    stopListening()
    cancelTimer()
  }
}

/** To DSH, -1 means for ever. */
function waitSeconds(seconds = DEFAULT_WAIT_SECONDS): number {
  return seconds > 0 ? Math.min(Math.ceil(seconds), MAX_WAIT_SECONDS) : MAX_WAIT_SECONDS
}
