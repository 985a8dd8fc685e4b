import type { Clock } from '../base/clock.ts'
import type { Disposer } from '../base/disposers.ts'
import { inject, perAgent } from '../base/injection.ts'
import { Tokens } from '../base/tokens.ts'
import { HostAgent } from '../host/agent.ts'
import type { Shell } from '../shared/shell.ts'
import { EscalationService } from '../services/escalation/escalation-service.ts'
import { ShellUnavailableError } from '../services/escalation/process-gate.ts'
import { RightsChangedError, standingRights, type Rights } from '../services/escalation/rights.ts'
import { sandboxReport } from '../services/escalation/sandbox-report.ts'
import type { Ending, Execution, Outcome, Run } from './execution.ts'
import { runInFreshShell } from './fresh-shell.ts'
import { ShellLauncher } from './launcher.ts'
import { AgentCleanUps } from './agent-clean-ups.ts'
import { LoginProfile } from './login-profile.ts'
import type { ToolSetup } from './tool-setup.ts'
import type { CommandOutput } from './output/command-output.ts'
import { PersistentShell } from './persistent-shell.ts'
import type { Place } from './place.ts'
import { PrestartPool } from './prestart-pool.ts'
import type { ShellRequest } from './protocol.ts'
import type { ShellProcess } from './shell-process.ts'
import { StartFailures } from './start-failures.ts'

/** A spawn holds up the event loop for some milliseconds, so the result goes out first. */
const PRESTART_DELAY_MS = 10
/** Calls that come closer together than this leave no pause in which to start the next shell. */
const HURRY_MS = 30

/** A call that has passed every check, with the rights and the folder that were decided for it. */
export interface Order {
  offer: ToolSetup
  rights: Rights
  place: Place
  request: ShellRequest
  inBackground: boolean
  /** Decides rights and folder again, for when the sandbox mode has changed before the command started. */
  renew(): Promise<Order>
  /** Adds what the model should know about how the command ended. */
  explain(outcome: Outcome): Outcome
}

/** One agent's shells: the one that its model is offered, the one that waits for its next call, and its persistent one. */
@perAgent
export class AgentShells {
  /** Set while the model has a tool of ours. It can appear in mid-conversation. */
  offer: ToolSetup | undefined
  private mode: string | undefined
  private hasHadTurn = false
  private lastCallEndedAt = -Infinity
  private cancelPrestart: Disposer | undefined

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(EscalationService) private readonly escalation: EscalationService,
    @inject(ShellLauncher) private readonly launcher: ShellLauncher,
    @inject(LoginProfile) private readonly profile: LoginProfile,
    @inject(PrestartPool) private readonly pool: PrestartPool,
    @inject(PersistentShell) private readonly persistent: PersistentShell,
    @inject(AgentCleanUps) private readonly leftovers: AgentCleanUps,
    @inject(StartFailures) private readonly failures: StartFailures,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  use(offer: ToolSetup): Disposer {
    this.offer = offer
    return () => {
      this.offer = undefined
      this.discardWaitingShell()
      this.persistent.close()
    }
  }

  /** No shell outlasts the sandbox mode that it started in. */
  followMode(mode: string | undefined): void {
    if (mode === this.mode) return
    this.mode = mode
    this.discardWaitingShell()
    this.persistent.retire()
  }

  /** Only the first turn starts a shell unasked. After that, an agent earns one by running a command. */
  startTurn(): void {
    if (!this.hasHadTurn) this.prestartSoon()
    this.hasHadTurn = true
  }

  /** Tries a shell that failed to start, if this agent's rights allow it. */
  async retry(shell: Shell): Promise<void> {
    const rights = standingRights(this.escalation, this.agent)
    if (!this.escalation.canRun(shell, rights.policy)) return
    if (await this.launcher.runScript({ shell, rights, variables: {} }, ':')) this.failures.noteStart(shell)
  }

  /** The execution's `order` is the one under which the command really runs. */
  start(first: Order, output: CommandOutput): Execution & { readonly order: Order } {
    const stop = new AbortController()
    const input = first.request.keepsInput ? Promise.withResolvers<ShellProcess>() : undefined
    let order = first
    const attempt = async (runIn: (run: Run) => Promise<Ending>): Promise<Ending> => {
      for (;;) {
        try {
          const { launch, notes } = await this.profile.launchFor(order.offer, order.rights, stop.signal)
          const adopt = (process: ShellProcess): void => this.adopt(process)
          const ending = await runIn({
            launch,
            request: order.request,
            place: order.place,
            sinks: output,
            signal: stop.signal,
            adopt,
            onBegin: input?.resolve,
          })
          return { ...ending, notes: [...order.place.notes, ...notes, ...ending.notes] }
        } catch (error) {
          if (!(error instanceof RightsChangedError)) throw error
          order = await order.renew()
        }
      }
    }
    const { ending, handOver } =
      first.offer.persistent && !first.rights.isEscalated && !first.inBackground
        ? this.persistent.enqueue(attempt)
        : { ending: attempt((run) => this.runFresh(run)), handOver: () => [] }
    const finished = ending
      .finally(() => output.end())
      .then(
        (result) => order.explain(this.outcomeOf(order, result, output)),
        (error: unknown) => {
          if (stop.signal.aborted)
            return { exitCode: null, signal: 'SIGTERM', notes: ['the command was stopped before it started'] }
          if (error instanceof ShellUnavailableError) order.offer.onUnavailable(error.message)
          throw error
        },
      )
    return {
      output,
      finished,
      input: input?.promise,
      handOver,
      stop: () => stop.abort(),
      get order() {
        return order
      },
    }
  }

  private outcomeOf({ offer, rights: { policy } }: Order, ending: Ending, output: CommandOutput): Outcome {
    this.failures.noteStart(offer.shell)
    const { exitCode, signal, notes } = ending
    const sandbox = policy && sandboxReport(policy, ending, () => output.stderr.recentText)
    return { exitCode, signal, notes, ...(sandbox && { sandbox }) }
  }

  private async runFresh(run: Run): Promise<Ending> {
    if (run.launch.rights.isEscalated) return runInFreshShell(this.launcher, run)
    this.cancelPrestart?.()
    const running = runInFreshShell(this.launcher, run, await this.pool.take(this.agent.id, run.launch))
    if (this.clock.now() - this.lastCallEndedAt < HURRY_MS) this.prestartSoon(0)
    try {
      return await running
    } finally {
      this.lastCallEndedAt = this.clock.now()
      this.prestartSoon()
    }
  }

  private prestartSoon(delayMs = PRESTART_DELAY_MS): void {
    const { offer } = this
    this.cancelPrestart?.()
    if (!offer || offer.persistent || !this.pool.isEnabled) return
    // Whatever goes wrong here, the next call meets again and reports.
    this.cancelPrestart = this.clock.after(delayMs, () => void this.prestart(offer).catch(() => {}))
  }

  private async prestart(offer: ToolSetup): Promise<void> {
    const rights = standingRights(this.escalation, this.agent)
    if (!this.escalation.canRun(offer.shell, rights.policy)) return
    const { launch } = await this.profile.launchFor(offer, rights)
    if (this.offer === offer) this.pool.prestart(this.agent.id, launch)
  }

  private discardWaitingShell(): void {
    this.cancelPrestart?.()
    this.pool.discard(this.agent.id)
  }

  /** The shell, and any child that keeps its pipes, ends with the agent at the latest. */
  private adopt(process: ShellProcess): void {
    const forget = this.leftovers.add(() => process.kill())
    void Promise.all([process.exited, process.pipesClosed]).then(() => {
      forget()
      process.release()
    })
  }
}
