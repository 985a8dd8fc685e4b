import type { DependencyContainer } from 'tsyringe'
import { DiagnosticLog } from '../base/diagnostic-log.ts'
import type { DisposerStack } from '../base/disposers.ts'
import type { Feature, Named, ServiceClass } from '../base/injection.ts'
import { messageOf } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { policyOf } from '../host/permissions.ts'
import { Trust } from '../services/validation/trust.ts'
import { CallHistory } from '../tools/call-history.ts'
import { Conversation } from './conversation.ts'
import { EarlyStarts } from './early-starts.ts'
import { setUpFailed, unsupportedHost } from './reasons.ts'
import { PickedDialect } from './shell-pick.ts'
import { ShellSwap } from './shell-swap.ts'

export const AGENT_FEATURES: Named<ServiceClass<Feature>[]> = 'agent features'

/** Everything that the plugin has done to one agent: all of it, or none. Its members are what others may reach. */
export class AgentScope {
  readonly agent: HostAgent
  readonly conversation: Conversation
  readonly picked: PickedDialect
  readonly history: CallHistory
  readonly earlyStarts: EarlyStarts
  private readonly swap: ShellSwap
  private readonly trust: Trust
  private readonly steps: DisposerStack
  private isAttached = false

  constructor(private readonly container: DependencyContainer) {
    this.agent = container.resolve(HostAgent)
    this.conversation = container.resolve(Conversation)
    this.picked = container.resolve(PickedDialect)
    this.history = container.resolve(CallHistory)
    this.earlyStarts = container.resolve(EarlyStarts)
    this.swap = container.resolve(ShellSwap)
    this.trust = container.resolve(Trust)
    this.steps = container.resolve(DiagnosticLog).newStack()
  }

  /** Decides afresh until the conversation starts; after that, tools are only added. */
  refresh(): void {
    const { agent, container, steps, swap } = this
    try {
      // What an agent can write to while confined is no longer trusted, whichever shell it has.
      this.trust.notePolicy(policyOf(agent.host, agent))
      if (this.isAttached && this.conversation.started) return swap.update(steps)
      this.close()
      const missing = agent.missingSeams()
      if (missing.length > 0) return swap.giveUp(unsupportedHost(missing))
      swap.attach(steps)
      for (const feature of container.resolve<ServiceClass<Feature>[]>(AGENT_FEATURES))
        container.resolve(feature).attach(steps)
      this.isAttached = true
    } catch (error) {
      this.close()
      swap.giveUp(setUpFailed(messageOf(error)))
    }
  }

  /** DSH collects the tools right after this, so it is the last moment to decide afresh, or to make good a failure. */
  startTurn(): void {
    this.refresh()
    this.conversation.start()
    if (this.isAttached) this.earlyStarts.startTurn()
  }

  close(): void {
    this.isAttached = false
    this.steps.unwind()
    this.conversation.discardDrafts()
  }
}
