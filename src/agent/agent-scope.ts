import type { DependencyContainer } from 'tsyringe'
import { DiagnosticLog } from '../base/diagnostic-log.ts'
import type { DisposerStack } from '../base/disposers.ts'
import type { Feature, Scope } from '../base/injection.ts'
import { messageOf } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { policyOf } from '../host/permissions.ts'
import { AgentShells } from '../shell/agent-shells.ts'
import { Trust } from '../services/validation/trust.ts'
import { Conversation } from './conversation.ts'
import { setUpFailed, unsupportedHost } from './reasons.ts'
import { ShellSwap } from './shell-swap.ts'

export const FEATURES_OF_AGENT = Symbol('agent features')

/** Everything that the plugin has done to one agent: all of it, or none. */
export class AgentScope implements Scope {
  readonly get: Scope['get']
  readonly steps: DisposerStack
  private isAttached = false

  constructor(container: DependencyContainer) {
    this.get = (token) => container.resolve(token)
    this.steps = this.get(DiagnosticLog).newStack()
  }

  /** Decides afresh until the conversation starts; after that, tools are only added. */
  refresh(): void {
    const swap = this.get(ShellSwap)
    try {
      noteExposure(this)
      if (this.isAttached && this.get(Conversation).started) return swap.update(this)
      this.close()
      const missing = this.get(HostAgent).missingSeams()
      if (missing.length > 0) return swap.giveUp(unsupportedHost(missing))
      swap.attach(this)
      for (const feature of this.get<Feature[]>(FEATURES_OF_AGENT)) feature(this)
      this.isAttached = true
    } catch (error) {
      this.close()
      swap.giveUp(setUpFailed(messageOf(error)))
    }
  }

  /** DSH collects the tools right after this, so it is the last moment to decide afresh, or to make good a failure. */
  startTurn(): void {
    this.refresh()
    this.get(Conversation).start()
    if (!this.isAttached) return
    this.get(ShellSwap).retryFailedShell(this)
    this.get(AgentShells).startTurn()
  }

  close(): void {
    this.isAttached = false
    this.steps.unwind()
    this.get(Conversation).discardDrafts()
  }
}

/** What an agent can write to while confined is no longer trusted, whichever shell it has. */
function noteExposure({ get }: Scope): void {
  get(Trust).notePolicy(policyOf(get(Host), get(HostAgent)))
}
