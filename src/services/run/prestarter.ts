import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import { Launches } from '../environment/launches.ts'
import type { EscalationService } from '../escalation/escalation-service.ts'
import type { Offer } from '../shells/offer.ts'
import type { Clock } from '../system/clock.ts'
import { Tokens } from '../tokens.ts'
import { PrestartPool } from './prestart-pool.ts'
import type { Launch } from './shell-launcher.ts'
import type { ShellProcess } from './shell-process.ts'

/** A spawn holds up the event loop for some milliseconds, so the result goes out first. */
const DELAY_MS = 10
const HURRY_MS = 30

/** Decides when one agent gets a waiting shell. */
@injectable()
export class Prestarter {
  private isActive = false
  private lastCallEndedAt = -Infinity
  private cancelPending: (() => void) | undefined

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(PrestartPool) private readonly pool: PrestartPool,
    @inject(Launches) private readonly launches: Launches,
    @inject(Tokens.escalation) private readonly escalation: EscalationService,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  activate(): () => void {
    this.isActive = true
    return () => {
      this.isActive = false
      this.discard()
    }
  }

  /** Runs one command, in the waiting shell if there is one, and sees to the next. */
  async lend<Result>(
    offer: Offer,
    launch: Launch,
    run: (prestarted?: ShellProcess) => Promise<Result>,
  ): Promise<Result> {
    this.cancelPending?.()
    const running = run(await this.pool.take(this.agent.id, launch))
    // Calls that come back to back leave no pause to start in, so the next shell starts beside this command.
    if (this.clock.now() - this.lastCallEndedAt < HURRY_MS) this.prestartSoon(offer, 0)
    try {
      return await running
    } finally {
      this.lastCallEndedAt = this.clock.now()
      this.prestartSoon(offer)
    }
  }

  prestartSoon(offer: Offer, delayMs = DELAY_MS): void {
    this.cancelPending?.()
    if (!this.isActive || !this.pool.isEnabled || offer.persistent) return
    // Whatever goes wrong here, the next call meets again and reports.
    this.cancelPending = this.clock.after(delayMs, () => void this.prestart(offer).catch(() => {}))
  }

  discard(): void {
    this.cancelPending?.()
    this.pool.discard(this.agent.id)
  }

  private async prestart(offer: Offer): Promise<void> {
    const policy = this.escalation.standingPolicy(this.agent)
    if (!this.escalation.canRun(offer.shell, policy)) return
    const launch = await this.launches.of(offer, policy)
    // The profile may have taken a while.
    if (this.isActive && this.escalation.standingPolicy(this.agent)?.mode === policy?.mode)
      this.pool.prestart(this.agent.id, launch)
  }
}
