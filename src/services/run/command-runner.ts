import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import { DiagnosticLog } from '../diagnostics/diagnostic-log.ts'
import { Launches } from '../environment/launches.ts'
import { sandboxReport } from '../escalation/sandbox-report.ts'
import type { CommandOutput } from '../output/command-output.ts'
import { PersistentShell } from '../persistent/persistent-shell.ts'
import { Leftovers } from '../scope/leftovers.ts'
import type { CallPlan } from './call-planner.ts'
import type { Ending, Execution, Outcome } from './execution.ts'
import { FreshShells, type Run } from './fresh-shells.ts'
import { ShellUnavailableError } from './launch-errors.ts'
import { Prestarter } from './prestarter.ts'
import type { ShellProcess } from './shell-process.ts'

/** Starts one agent's planned commands, each in the right shell. */
@injectable()
export class CommandRunner {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Launches) private readonly launches: Launches,
    @inject(FreshShells) private readonly fresh: FreshShells,
    @inject(Prestarter) private readonly prestarter: Prestarter,
    @inject(PersistentShell) private readonly persistent: PersistentShell,
    @inject(Leftovers) private readonly leftovers: Leftovers,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  start(plan: CallPlan, output: CommandOutput): Execution {
    const stop = new AbortController()
    const prepare = async (): Promise<Run> => ({
      launch: await this.launches.of(plan.offer, plan.policy, stop.signal),
      request: plan.request,
      sinks: output,
      signal: stop.signal,
      adopt: (process) => this.adopt(process),
    })
    if (plan.isEscalated) this.log.record('escalation', { agent: this.agent.id, mode: plan.policy?.mode })
    const { ending, handOver } = plan.usesPersistentShell
      ? this.persistent.run(async () => ({ ...(await prepare()), fallbackDirectory: plan.directory.inShell }))
      : { ending: this.runFresh(plan, prepare), handOver: () => [] }
    return { output, finished: this.conclude(plan, ending, output, stop.signal), stop: () => stop.abort(), handOver }
  }

  private async runFresh({ offer, isEscalated }: CallPlan, prepare: () => Promise<Run>): Promise<Ending> {
    const run = await prepare()
    if (isEscalated) return this.fresh.run(run)
    return this.prestarter.lend(offer, run.launch, (prestarted) => this.fresh.run(run, prestarted))
  }

  private async conclude(
    plan: CallPlan,
    running: Promise<Ending>,
    output: CommandOutput,
    stopped: AbortSignal,
  ): Promise<Outcome> {
    try {
      const ending = await running.finally(() => output.end())
      const { exitCode, signal } = ending
      const sandbox = plan.policy && sandboxReport(plan.policy, ending, () => output.stderr.recentText)
      return { exitCode, signal, notes: [...plan.notes, ...ending.notes], ...(sandbox && { sandbox }) }
    } catch (error) {
      if (stopped.aborted)
        return { exitCode: null, signal: 'SIGTERM', notes: ['the command was stopped before it started'] }
      if (error instanceof ShellUnavailableError) plan.offer.onUnavailable(error.message)
      throw error
    }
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
