import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import type { EscalationService } from '../escalation/escalation-service.ts'
import { PersistentShell } from '../persistent/persistent-shell.ts'
import type { DisposerStack } from '../scope/disposers.ts'
import type { Feature } from '../scope/feature.ts'
import { ActiveShell } from '../shells/active-shell.ts'
import { Tokens } from '../tokens.ts'
import { Prestarter } from './prestarter.ts'

/** Ties an agent's waiting and persistent shells to its scope and to its sandbox mode. */
@injectable()
export class StandingShells implements Feature {
  private mode: string | undefined
  private hasHadTurn = false

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ActiveShell) private readonly active: ActiveShell,
    @inject(Prestarter) private readonly prestarter: Prestarter,
    @inject(PersistentShell) private readonly persistent: PersistentShell,
    @inject(Tokens.escalation) private readonly escalation: EscalationService,
  ) {}

  attach(steps: DisposerStack): void {
    this.mode = this.currentMode()
    steps.push(this.prestarter.activate())
    steps.push(() => this.persistent.end())
  }

  update(): void {
    const mode = this.currentMode()
    if (mode === this.mode) return
    this.mode = mode
    this.prestarter.discard()
    this.persistent.end()
  }

  /** Only the first turn starts a shell on spec. After that, an agent earns one by running a command. */
  onTurn(): void {
    if (this.active.offer && !this.hasHadTurn) this.prestarter.prestartSoon(this.active.offer)
    this.hasHadTurn = true
  }

  private currentMode(): string | undefined {
    return this.active.offer && this.escalation.standingPolicy(this.agent)?.mode
  }
}
