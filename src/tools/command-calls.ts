import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import type { ToolCall } from '../host/types.ts'
import type { JobService } from '../services/jobs/job-service.ts'
import { OutputService } from '../services/output/output-service.ts'
import { CallPlanner } from '../services/run/call-planner.ts'
import { CommandRunner } from '../services/run/command-runner.ts'
import { SHELL_KINDS } from '../services/shells/kinds.ts'
import type { Offer } from '../services/shells/offer.ts'
import { Tokens } from '../services/tokens.ts'
import type { ValidationService } from '../services/validation/validation-service.ts'
import { WaitingRules } from '../services/waiting/waiting-rules.ts'
import type { Parameters } from './parameters.ts'
import type { CommandValue } from './result.ts'

/** What the minimal preset's own tool allows. It has no `timeoutMs`. */
const MINIMAL_TIMEOUT_MS = 300_000

export interface CallResult {
  value: CommandValue
  /** The sandbox mode that the command got. */
  mode: string | undefined
}

/** The path of every call to one of our shells, from arguments to value. */
@injectable()
export class CommandCalls {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Tokens.validation) private readonly validation: ValidationService,
    @inject(Tokens.jobs) private readonly jobs: JobService,
    @inject(CallPlanner) private readonly planner: CallPlanner,
    @inject(CommandRunner) private readonly runner: CommandRunner,
    @inject(OutputService) private readonly outputs: OutputService,
    @inject(WaitingRules) private readonly waiting: WaitingRules,
  ) {}

  async execute(offer: Offer, parameters: Parameters, rawArguments: unknown, call: ToolCall): Promise<CallResult> {
    const args = this.validation.checkArguments(rawArguments, Object.keys(parameters.properties))
    const { command } = args
    const offersEscalation = 'sandbox_permissions' in parameters.properties
    const timeoutMs = offer.isMinimal
      ? MINIMAL_TIMEOUT_MS
      : this.host.require('shell').resolve({ command, ...(args.timeoutMs && { timeoutMs: args.timeoutMs }) }).timeoutMs
    const output = await this.outputs.open()
    // Last, so that nothing is awaited between the reading of the policy and the start.
    const plan = await this.planner.plan(offer, args, call, offersEscalation)

    const cwd = plan.directory.onHost
    const mode = plan.policy?.mode
    const job = { agent: this.agent, call, command, kind: SHELL_KINDS[offer.shell.kind].language, offersEscalation }
    if (args.inBackground) {
      return {
        mode,
        value: { kind: 'background', cwd, jobId: this.jobs.start(job, () => this.runner.start(plan, output)) },
      }
    }
    const waited = await this.jobs.wait(job, this.runner.start(plan, output), {
      timeoutMs,
      capMs: this.waiting.longestWaitMs,
    })
    if (waited.kind === 'promoted') {
      return {
        mode,
        value: { kind: 'promoted', cwd, jobId: waited.jobId, timeoutMs: waited.waitedMs, output: waited.output },
      }
    }
    const { notes, ...outcome } = waited.outcome
    const ending = { ...outcome, timedOut: waited.timedOut, aborted: false, ...(notes.length > 0 && { notes }) }
    return { mode, value: { kind: 'foreground', cwd, timeoutMs, ...ending, ...output.take() } }
  }
}
