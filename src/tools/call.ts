// One call of `bash`, `zsh` or `run_shell`, from its arguments to its value.
import { inject, perAgent } from '../base/injection.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { callLimits } from '../host/limits.ts'
import { runInHostShell } from '../host/shell.ts'
import type { ToolCall } from '../host/types.ts'
import { EscalationService } from '../services/escalation/escalation-service.ts'
import { JobService } from '../services/jobs/job-service.ts'
import { ValidationService } from '../services/validation/validation-service.ts'
import type { Shell } from '../shared/shell.ts'
import { AgentShells } from '../shell/agent-shells.ts'
import { abortError, type Ending, type Execution, type Outcome } from '../shell/execution.ts'
import { RightsChangedError } from '../shell/gate.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import type { CommandOutput } from '../shell/output/command-output.ts'
import { Outputs } from '../shell/output/outputs.ts'
import { joinLines, noteLines } from '../shell/output/text.ts'
import { resolveDirectory } from '../shell/paths/directory.ts'
import { PathService } from '../shell/paths/path-service.ts'
import { PersistentShell, type Turn } from '../shell/persistent-shell.ts'
import type { CallPlan } from '../shell/plan.ts'
import { sandboxReport } from '../shell/sandbox-report.ts'
import type { ShellProcess } from '../shell/shell-process.ts'
import type { ToolSetup } from '../shell/tool-setup.ts'
import { CallHistory } from './call-history.ts'
import { Hints } from './hint.ts'
import type { Parameters } from './parameters.ts'
import { Planner, type CallRequest } from './planner.ts'
import type { CommandValue } from './result.ts'

/** For a command that will show nothing while it runs. A quick one still ends in time. */
const SILENT_WAIT_MS = 1500

export interface CallResult {
  value: CommandValue
  /** The sandbox mode that the command got. */
  mode: string | undefined
  /** Absent for DSH's own. */
  shell?: Shell
}

@perAgent
export class CallRunner {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ValidationService) private readonly validation: ValidationService,
    @inject(EscalationService) private readonly escalation: EscalationService,
    @inject(JobService) private readonly jobs: JobService,
    @inject(Planner) private readonly planner: Planner,
    @inject(AgentShells) private readonly shells: AgentShells,
    @inject(PersistentShell) private readonly persistent: PersistentShell,
    @inject(Outputs) private readonly outputs: Outputs,
    @inject(PathService) private readonly paths: PathService,
    @inject(Hints) private readonly hints: Hints,
    @inject(CallHistory) private readonly history: CallHistory,
  ) {}

  /** Without a setup, the command runs in DSH's own shell. */
  async run(
    setup: ToolSetup | undefined,
    { properties }: Parameters,
    rawArguments: unknown,
    call: ToolCall,
  ): Promise<CallResult> {
    // 1. Check.
    const args = this.validation.checkArguments(rawArguments, Object.keys(properties))
    if (call.signal.aborted) throw abortError()
    const request = { call, args, offersEscalation: 'sandbox_permissions' in properties }
    const result = await (setup ? this.runInOurShell(setup, request) : this.runInDshShell(request))
    this.history.report(call, result.value, result.mode)
    return result
  }

  private async runInOurShell(setup: ToolSetup, request: CallRequest): Promise<CallResult> {
    const { call, offersEscalation } = request

    // 2. Plan, which may ask the user. The agent's shells may have been replaced since its tool was made.
    const makePlan = (): Promise<CallPlan> => this.planner.plan(this.shells.setup ?? setup, request)
    const first = await makePlan()
    const output = await this.outputs.open(first.outputLimits, first.shell)
    if (call.signal.aborted) throw abortError()

    // 3. Start.
    const job = {
      agent: this.agent,
      call,
      command: first.command,
      kind: kindOf(first.shell).toolName,
      offersEscalation,
    }
    const start = (): Execution => this.history.follow(call, this.start(first, makePlan, output))
    const silence = this.hints.beforeWait(first)
    if (first.inBackground) {
      const notes = silence ? [silence] : []
      const jobId = this.jobs.start(job, () => {
        const started = start()
        notes.push(...started.handOver())
        return started
      })
      return resultOf(first, {
        kind: 'background',
        cwd: first.folder.onHost,
        jobId,
        ...(notes.length > 0 && { notes }),
      })
    }
    const execution = start()

    // 4. Wait, until the command ends or moves to a job.
    const capMs = silence ? Math.min(first.waiting.capMs ?? Infinity, SILENT_WAIT_MS) : first.waiting.capMs
    const { end, ...waited } = await this.jobs.wait(job, execution, { ...first.waiting, capMs })
    this.history.noteWait(call, end)

    // 5. Report.
    const { plan } = execution
    const cwd = plan.folder.onHost
    if (waited.kind === 'promoted') {
      const { waitedMs, ...moved } = waited
      const text = joinLines(moved.output, ...noteLines(silence && !moved.matched ? [silence] : []))
      return resultOf(plan, { ...moved, output: text, cwd, timeoutMs: waitedMs })
    }
    const { notes, ...outcome } = waited.outcome
    const ending = { ...outcome, timedOut: waited.timedOut, aborted: false, ...(notes.length > 0 && { notes }) }
    return resultOf(plan, {
      kind: 'foreground',
      cwd,
      timeoutMs: first.waiting.timeoutMs,
      ...ending,
      ...output.result(notes),
    })
  }

  /** Rights are confirmed as the shell starts and as it gets the command. If they have changed, nothing has run. */
  private start(first: CallPlan, makePlan: () => Promise<CallPlan>, output: CommandOutput): Execution {
    const stop = new AbortController()
    const begun = Promise.withResolvers<ShellProcess>()
    let plan = first
    let turn: Turn | undefined
    let stopped: string | undefined
    // A plan's notes come with the first result, and not again at a job's end.
    let told: CallPlan | undefined
    const untoldNotes = (): readonly string[] => (told === plan ? [] : (told = plan).notes)
    const run = async (): Promise<Ending> => {
      for (;;) {
        if (plan.persistent) turn ??= this.persistent.takeTurn()
        try {
          return await this.shells.run(plan, { sinks: output, signal: stop.signal, onBegin: begun.resolve }, turn)
        } catch (error) {
          if (!(error instanceof RightsChangedError)) throw error
          plan = await makePlan()
        }
      }
    }
    const finished = run()
      .finally(() => {
        turn?.end()
        output.end()
      })
      .then(
        (ending) => this.outcomeOf(plan, { ...ending, notes: [...untoldNotes(), ...ending.notes] }, output),
        (error: unknown) => {
          if (!stop.signal.aborted) throw error
          return { exitCode: null, signal: 'SIGTERM', notes: ['the command was stopped before it started'] }
        },
      )
      .then((outcome) => (stopped === undefined ? outcome : { ...outcome, stopped }))
    return {
      output,
      finished,
      begun: begun.promise,
      handOver: () => [...untoldNotes(), ...(turn && plan.persistent ? [this.persistent.handOver(turn)] : [])],
      stop(reason) {
        if (!stop.signal.aborted) stopped = reason
        stop.abort()
      },
      get isStopped() {
        return stop.signal.aborted
      },
      get plan() {
        return plan
      },
    }
  }

  private outcomeOf(plan: CallPlan, ending: Ending, output: CommandOutput): Outcome {
    const { policy } = plan.rights
    const sandbox = policy && sandboxReport(policy, ending, () => output.stderr.recentText)
    const outcome = {
      exitCode: ending.exitCode,
      signal: ending.signal,
      notes: ending.notes,
      ...(sandbox && { sandbox }),
    }
    const hints = this.hints.notesFor(plan, outcome, output, ending.confinement)
    return { ...outcome, notes: [...outcome.notes, ...hints] }
  }

  /** Steps 2 to 5 where DSH starts the process and waits for it. */
  private async runInDshShell({ call, args: { command, workdir } }: CallRequest): Promise<CallResult> {
    const { host, agent } = this
    const output = await this.outputs.open(callLimits(host))
    const base = await agent.currentDirectory(call.signal)
    const cwd = (await resolveDirectory(this.paths, undefined, base, workdir)).onHost
    if (call.signal.aborted) throw abortError()

    const sandboxPolicy = this.escalation.standingPolicy(agent)
    const result = await runInHostShell(host, call, { command, workdir: cwd, ...(sandboxPolicy && { sandboxPolicy }) })
    if (result.aborted) throw abortError()

    const { exitCode, signal, timedOut, timeoutMs, sandbox } = result
    const ending = { exitCode, signal, timedOut, aborted: false, timeoutMs }
    const report = sandbox && { sandbox: { mode: sandbox.mode, denied: sandbox.denied } }
    return {
      mode: sandboxPolicy?.mode,
      value: { kind: 'foreground', cwd, ...ending, ...output.fit(result), ...report },
    }
  }
}

function resultOf({ shell, rights }: CallPlan, value: CommandValue): CallResult {
  return { value, shell, mode: rights.policy?.mode }
}
