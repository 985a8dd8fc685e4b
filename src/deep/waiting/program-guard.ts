import type { DisposerStack } from '../../base/disposers.ts'
import { inject, perAgent } from '../../base/injection.ts'
import { isRecord } from '../../base/unknown.ts'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import { JOB_OUTPUT_TOOL, jobsOf } from '../../host/job-tools.ts'
import { PROGRAM_TOOL, programRuntime } from '../../host/ptc.ts'
import type { ToolCall } from '../../host/types.ts'

const MAX_TIMER_SECONDS = 5
const MAX_POLLS = 3
const ADVICE = 'Do other work or end your turn: you are told when a background job ends.'

/** Refuses the two ways in which a `run_code` program idles: a long timer, and polling a job. */
@perAgent
export class ProgramGuard {
  /** By program, then by job. */
  private readonly polls = new Map<string, Map<string, number>>()

  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(
      this.agent.intercept('tools/pre-execute', async (call, next) => {
        const reason = call.name === PROGRAM_TOOL ? await this.timerRefusal(call) : this.pollRefusal(call)
        return reason ? { kind: 'deny', reason } : next()
      }),
    )
    steps.push(this.agent.onResult(({ callId }) => this.polls.delete(callId)))
  }

  private async timerRefusal({ arguments: args }: ToolCall): Promise<string | undefined> {
    if (
      !isRecord(args) ||
      typeof args.code !== 'string' ||
      !/setTimeout|setInterval|wait\s*\(|sleep|timers/.test(args.code)
    )
      return undefined
    const { longestTimerMs } = await import('./timers.ts')
    const seconds = longestTimerMs(args.code, programRuntime(this.host)?.language) / 1000
    if (seconds <= MAX_TIMER_SECONDS) return undefined
    return `the program was not run: it sets a timer of ${seconds} seconds, and deep mode allows ${MAX_TIMER_SECONDS}. Start long work with run_in_background. ${ADVICE}`
  }

  private pollRefusal({ name, arguments: args, parent, rootCallId }: ToolCall): string | undefined {
    const jobId = name === JOB_OUTPUT_TOOL && isRecord(args) ? args.job_id : undefined
    if (typeof jobId !== 'string' || parent === undefined || rootCallId === undefined) return undefined
    if (!jobsOf(this.host, this.agent).some(({ id, status }) => id === jobId && status === 'running')) return undefined
    const counts = this.polls.get(rootCallId) ?? new Map<string, number>()
    const count = (counts.get(jobId) ?? 0) + 1
    this.polls.set(rootCallId, counts.set(jobId, count))
    if (count <= MAX_POLLS) return undefined
    return `job ${jobId} is still running, and this program has polled it ${MAX_POLLS} times, which is all that deep mode allows. ${ADVICE}`
  }
}
