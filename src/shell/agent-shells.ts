import type { Clock } from '../base/clock.ts'
import type { Disposer } from '../base/disposers.ts'
import { inject, perAgent } from '../base/injection.ts'
import { Signal } from '../base/signal.ts'
import { Tokens } from '../base/tokens.ts'
import { HostAgent } from '../host/agent.ts'
import type { Shell } from '../shared/shell.ts'
import { AgentCleanUps } from './agent-clean-ups.ts'
import type { Ending, Run } from './execution.ts'
import { runInFreshShell } from './fresh-shell.ts'
import { ShellUnavailableError, type Rights } from './gate.ts'
import { ShellLauncher } from './launcher.ts'
import { LoginProfile } from './login-profile.ts'
import { PersistentShell, type Turn } from './persistent-shell.ts'
import type { CallPlan, ShellStart } from './plan.ts'
import { PrestartPool } from './prestart-pool.ts'
import type { ShellProcess } from './shell-process.ts'
import { StartFailures } from './start-failures.ts'
import type { ToolSetup } from './tool-setup.ts'

/** A spawn holds up the event loop for some milliseconds, so the result goes out first. */
const PRESTART_DELAY_MS = 10
/** Calls that come closer together than this leave no pause in which to start the next shell. */
const HURRY_MS = 30

/** One agent's shells: those that its tool runs, the one that waits for its next call, and its persistent one. */
@perAgent
export class AgentShells {
  /** Set while the model has a tool of ours. It can appear in mid-conversation, and its shells can be replaced. */
  setup: ToolSetup | undefined
  /** Fires when a shell turns out to be missing or broken. */
  readonly failed = new Signal<[shell: Shell, cause: string]>()
  private mode: string | undefined
  private lastCallEndedAt = -Infinity
  private cancelPrestart: Disposer | undefined

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ShellLauncher) private readonly launcher: ShellLauncher,
    @inject(LoginProfile) private readonly profile: LoginProfile,
    @inject(PrestartPool) private readonly pool: PrestartPool,
    @inject(PersistentShell) private readonly persistent: PersistentShell,
    @inject(AgentCleanUps) private readonly cleanUps: AgentCleanUps,
    @inject(StartFailures) private readonly failures: StartFailures,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  close(): void {
    this.setup = undefined
    this.discardWaitingShell()
    this.persistent.close()
  }

  /** No shell outlasts the sandbox mode that it started in. */
  followMode(mode: string | undefined): void {
    if (mode === this.mode) return
    this.mode = mode
    this.discardWaitingShell()
    this.persistent.retire()
  }

  /** Starts the shell of the next call, while the model thinks. */
  prestartSoon(start: ShellStart, delayMs = PRESTART_DELAY_MS): void {
    this.cancelPrestart?.()
    if (!this.setup || this.setup.persistent || !this.pool.isEnabled) return
    // Whatever goes wrong here, the next call meets again and reports.
    this.cancelPrestart = this.clock.after(delayMs, () => void this.prestart(start).catch(() => {}))
  }

  /** Tries a shell that failed to start. */
  async retry(shell: Shell, rights: Rights): Promise<void> {
    if (await this.launcher.runScript({ shell, rights, variables: {} }, ':')) this.failures.noteStart(shell)
  }

  /** Throws `RightsChangedError` if the plan no longer stands. With a `turn`, it runs in the persistent shell. */
  async run(plan: CallPlan, io: Pick<Run, 'sinks' | 'signal' | 'onBegin'>, turn?: Turn): Promise<Ending> {
    try {
      await turn?.earlierTurns
      const { launch, notes } = await this.profile.launchFor(plan, io.signal)
      const run: Run = { ...io, launch, request: plan.request, adopt: (process) => this.adopt(process) }
      const ending = await (turn && plan.persistent
        ? this.persistent.run(run, plan.persistent, turn)
        : this.runFresh(plan, run))
      this.failures.noteStart(plan.shell)
      return { ...ending, notes: [...notes, ...ending.notes] }
    } catch (error) {
      if (error instanceof ShellUnavailableError && !io.signal.aborted) this.failed.emit(plan.shell, error.message)
      throw error
    }
  }

  private async runFresh({ shell, rights, loadProfile }: ShellStart, run: Run): Promise<Ending> {
    if (rights.isEscalated) return runInFreshShell(this.launcher, run)
    this.cancelPrestart?.()
    const running = runInFreshShell(this.launcher, run, await this.pool.take(this.agent.id, run.launch))
    const next = { shell, rights, loadProfile }
    if (this.clock.now() - this.lastCallEndedAt < HURRY_MS) this.prestartSoon(next, 0)
    try {
      return await running
    } finally {
      this.lastCallEndedAt = this.clock.now()
      this.prestartSoon(next)
    }
  }

  private async prestart(start: ShellStart): Promise<void> {
    // A job can end long after its rights have.
    start.rights.confirm()
    const { launch } = await this.profile.launchFor(start)
    if (this.setup) this.pool.prestart(this.agent.id, launch)
  }

  private discardWaitingShell(): void {
    this.cancelPrestart?.()
    this.pool.discard(this.agent.id)
  }

  /** The shell, and any child that keeps its pipes, ends with the agent at the latest. */
  private adopt(process: ShellProcess): void {
    const forget = this.cleanUps.add(() => process.kill())
    void Promise.all([process.exited, process.pipesClosed]).then(() => {
      forget()
      process.release()
    })
  }
}
