import { isDeepStrictEqual } from 'node:util'
import type { Clock } from '../base/clock.ts'
import { DiagnosticLog } from '../base/diagnostic-log.ts'
import { inject, perPlugin } from '../base/injection.ts'
import { Signal } from '../base/signal.ts'
import { Tokens } from '../base/tokens.ts'
import type { AgentDecision, Decision } from '../shared/decision.ts'
import { isOrdinary } from './reasons.ts'

const RECENT_COUNT = 20

/** What was decided for each agent, for the log, `/shell` and `doctor`. */
@perPlugin
export class Decisions {
  /** Fires when an agent's decision differs from before. */
  readonly changed = new Signal<[agentId: string]>()
  private readonly live = new Map<string, AgentDecision>()
  private latest: AgentDecision[] = []

  constructor(
    @inject(Tokens.clock) private readonly clock: Clock,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  post(agentId: string, decision: Decision, persistent = false): void {
    const previous = this.live.get(agentId)
    const entry = { ...decision, agentId, persistent, time: this.clock.now() }
    if (previous && isDeepStrictEqual({ ...previous, time: entry.time }, entry)) return
    this.live.set(agentId, entry)
    this.latest = [entry, ...this.latest.filter((other) => other.agentId !== agentId)].slice(0, RECENT_COUNT)
    const { placement, reason, shell, mode } = decision
    const details = { agent: agentId, placement, shell: shell?.path, mode, persistent, code: reason.code }
    if (isOrdinary(reason)) this.log.record('decision', { message: reason.en, ...details })
    else this.log.warn('decision', reason.en, details)
    this.changed.emit(agentId)
  }

  retire(agentId: string): void {
    this.live.delete(agentId)
  }

  of(agentId: string): AgentDecision | undefined {
    return this.live.get(agentId)
  }

  /** Newest first, including agents that have ended. */
  get recent(): readonly AgentDecision[] {
    return this.latest
  }
}
