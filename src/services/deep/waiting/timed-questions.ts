import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../../host/agent.ts'
import type { Answer, Question } from '../../../host/deep/seams.ts'
import { Host } from '../../../host/host.ts'
import type { ToolCall } from '../../../host/types.ts'
import type { Clock } from '../../system/clock.ts'
import { Tokens } from '../../tokens.ts'

export const DEFAULT_WAIT_SECONDS = 120
export const MAX_WAIT_SECONDS = 300

/** The answers, or why the wait ended without them. */
export type QuestionOutcome = Answer[] | 'timed-out' | 'user-wrote'

/** Asks through DSH's timed questions, and never waits for ever. */
@injectable()
export class TimedQuestions {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  get isSupported(): boolean {
    return typeof this.host.find('userQuestions')?.askTimed === 'function'
  }

  async ask(questions: Question[], seconds: number | undefined, call: ToolCall): Promise<QuestionOutcome> {
    const service = this.host.require('userQuestions')
    if (!service.askTimed) throw new Error('this DSH has no timed questions')
    const cutShort = new AbortController()
    const stopListening = this.agent.onSteering(() => cutShort.abort('user-wrote'))
    // The page can hold DSH's own countdown for as long as it likes.
    const cancelTimer = this.clock.after(MAX_WAIT_SECONDS * 1000, () => cutShort.abort('timed-out'))
    try {
      const request = { questions, agent: this.agent.raw, signal: AbortSignal.any([call.signal, cutShort.signal]) }
      const result = await service.askTimed(request, call.callId, waitSeconds(seconds) * 1000)
      return 'answers' in result ? result.answers : 'timed-out'
    } catch (error) {
      if (call.signal.aborted || !cutShort.signal.aborted) throw error
      return cutShort.signal.reason as QuestionOutcome
    } finally {
      stopListening()
      cancelTimer()
    }
  }
}

/** To DSH, -1 means for ever. */
function waitSeconds(seconds = DEFAULT_WAIT_SECONDS): number {
  return seconds > 0 ? Math.min(Math.ceil(seconds), MAX_WAIT_SECONDS) : MAX_WAIT_SECONDS
}
