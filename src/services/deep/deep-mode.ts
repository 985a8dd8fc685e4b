import { inject, injectable, type InjectionToken } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import { DiagnosticLog } from '../diagnostics/diagnostic-log.ts'
import { AgentScopes } from '../scope/agent-scopes.ts'
import { DisposerStack } from '../scope/disposers.ts'
import type { Feature } from '../scope/feature.ts'
import { messageOf } from '../unknown.ts'
import { ModeChoice } from './mode-choice.ts'

export const DEEP_FEATURES = 'deep features'

export interface DeepFeatures {
  /** In the order in which they attach. */
  tokens: InjectionToken<Feature>[]
}

/** Lays deep mode over one agent. Its parts are built only when it is on, and its failure never costs the shell. */
@injectable()
export class DeepMode implements Feature {
  isOn = false
  /** Why it is off although it was chosen. */
  problem: string | undefined

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ModeChoice) private readonly choice: ModeChoice,
    @inject(AgentScopes) private readonly scopes: AgentScopes,
    @inject(DEEP_FEATURES) private readonly features: DeepFeatures,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  attach(steps: DisposerStack): void {
    this.problem = undefined
    if (!this.choice.decide()) return
    const own = new DisposerStack((error) => this.log.warn('undo', `a step was not undone: ${messageOf(error)}`))
    const undo = steps.push(() => {
      this.isOn = false
      own.unwind()
    })
    try {
      for (const token of this.features.tokens) this.scopes.serviceOf(this.agent.id, token)?.attach(own)
      this.isOn = true
    } catch (error) {
      undo()
      this.problem = messageOf(error)
      this.log.warn('deep', `deep mode is off: ${this.problem}`)
    }
  }
}
