import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import { Conversation } from '../conversation/conversation.ts'
import { DecisionBoard } from '../decisions/decision-board.ts'
import { setUpFailed } from '../decisions/reasons.ts'
import { DiagnosticLog } from '../diagnostics/diagnostic-log.ts'
import { messageOf } from '../unknown.ts'
import { DisposerStack } from './disposers.ts'
import type { Feature } from './feature.ts'

export const AGENT_FEATURES = Symbol('agent features')

/** Everything that the plugin has done to one agent: all of it, or none. */
@injectable()
export class AgentScope {
  private readonly steps: DisposerStack
  private isAttached = false

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Conversation) readonly conversation: Conversation,
    @inject(AGENT_FEATURES) private readonly features: Feature[],
    @inject(DecisionBoard) private readonly decisions: DecisionBoard,
    @inject(DiagnosticLog) log: DiagnosticLog,
  ) {
    this.steps = new DisposerStack((error) => log.warn('undo', `a step was not undone: ${messageOf(error)}`))
  }

  /** Decides afresh until the conversation starts; after that, features only catch up. */
  refresh(): void {
    try {
      if (this.isAttached && this.conversation.started) {
        for (const feature of this.features) feature.update?.(this.steps)
        return
      }
      this.close()
      for (const feature of this.features) feature.attach(this.steps)
      this.isAttached = true
    } catch (error) {
      this.close()
      for (const feature of this.features) feature.onFailure?.()
      this.decisions.post(this.agent.id, { placement: 'none', reason: setUpFailed(messageOf(error)) })
    }
  }

  /** DSH collects the tools right after this, so it is the last moment to decide afresh, or to make good a failure. */
  startTurn(): void {
    this.refresh()
    this.conversation.start()
    if (this.isAttached) for (const feature of this.features) feature.onTurn?.()
  }

  close(): void {
    this.isAttached = false
    this.steps.unwind()
    this.conversation.discardDrafts()
  }
}
