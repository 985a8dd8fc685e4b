import type { Clock } from '../../base/clock.ts'
import type { DisposerStack } from '../../base/disposers.ts'
import { inject, perAgent, type Feature } from '../../base/injection.ts'
import { Tokens } from '../../base/tokens.ts'
import { isRecord } from '../../base/unknown.ts'
import { HostAgent } from '../../host/agent.ts'
import { isActive, JOB_OUTPUT_TOOL, readJob } from '../../host/job-tools.ts'
import type { ToolCall, ToolResult } from '../../host/types.ts'
import { JobService } from '../../services/jobs/job-service.ts'
import { capNote, Wait } from '../../services/jobs/wait.ts'
import { WaitingRules } from '../../services/jobs/waiting-rules.ts'

const UNREAD_MESSAGE =
  'the user has sent a message that you have not read yet, so this wait was not started. The job is unaffected. Read the message first; job_output without wait still works.'

/** Ends a `job_output` wait when the user steers or `foregroundSeconds` is up. The job runs on. */
@perAgent
export class JobOutputWaits implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(JobService) private readonly jobs: JobService,
    @inject(WaitingRules) private readonly rules: WaitingRules,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  attach(steps: DisposerStack): void {
    const { agent } = this
    steps.push(agent.refuse((call) => (isWait(call) && agent.hasUnreadSteering ? UNREAD_MESSAGE : undefined)))
    steps.push(
      agent.intercept('tools/execute', (call, next) =>
        call.name === JOB_OUTPUT_TOOL ? this.read(call, next) : next(),
      ),
    )
  }

  private async read(call: ToolCall, runTool: () => Promise<ToolResult>): Promise<ToolResult> {
    const result = await (isWait(call) ? this.wait(call, runTool) : runTool())
    if (!result.isError) this.jobs.running(this.agent, jobIdOf(call))?.listed.noteRead()
    return result
  }

  private async wait(call: ToolCall, runTool: () => Promise<ToolResult>): Promise<ToolResult> {
    const { signal } = call
    const capMs = this.rules.longestWaitMs
    const over = new AbortController()
    const wait = new Wait(this.agent, this.clock, { capMs }, signal, (reason) =>
      over.abort(reason === 'cancelled' ? signal.reason : reason),
    )
    call.signal = over.signal
    const result = await runTool().finally(() => {
      call.signal = signal
      wait.close()
    })
    if (!result.isError || !over.signal.aborted || signal.aborted) return result
    return (await this.readNow(call, over.signal.reason === 'cap' ? capNote(capMs) : 'user steered')) ?? result
  }

  private async readNow(call: ToolCall, why: string): Promise<ToolResult | undefined> {
    const tool = this.agent.visibleTool(JOB_OUTPUT_TOOL)
    if (!tool) return undefined
    const output = await readJob(this.agent, jobIdOf(call), call)
    const { job } = output
    const detail = job.detail === undefined ? why : `${job.detail}; ${why}`
    const value = isActive(job) ? { ...output, job: { ...job, detail } } : output
    return { isError: false, value, content: tool.output.render(call.arguments, value) }
  }
}

function jobIdOf(call: ToolCall): string {
  return String(isRecord(call.arguments) && call.arguments.job_id)
}

function isWait(call: ToolCall): boolean {
  return call.name === JOB_OUTPUT_TOOL && isRecord(call.arguments) && call.arguments.wait === true
}
