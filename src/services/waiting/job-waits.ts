import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import { isActive, JOB_OUTPUT_TOOL, type JobOutput } from '../../host/job-tools.ts'
import type { Disposer, ToolCall, ToolResult } from '../../host/types.ts'
import type { DisposerStack } from '../scope/disposers.ts'
import type { Feature } from '../scope/feature.ts'
import type { Clock } from '../system/clock.ts'
import { Tokens } from '../tokens.ts'
import { isRecord } from '../unknown.ts'
import { WaitingRules } from './waiting-rules.ts'

const UNREAD_MESSAGE =
  'the user has sent a message that you have not read yet, so this wait was not started. The job is unaffected. Read the message first; job_output without wait still works.'

/** Ends a `job_output` wait when the user steers or `foregroundSeconds` is up. The job runs on. */
@injectable()
export class JobWaits implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(WaitingRules) private readonly rules: WaitingRules,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(
      this.agent.intercept('tools/pre-execute', async (call, next) =>
        isWait(call) && this.agent.hasUnreadSteering ? { kind: 'deny', reason: UNREAD_MESSAGE } : next(),
      ),
    )
    steps.push(this.agent.intercept('tools/execute', (call, next) => (isWait(call) ? this.wait(call, next) : next())))
  }

  private async wait(call: ToolCall, runTool: () => Promise<ToolResult>): Promise<ToolResult> {
    const callerSignal = call.signal
    const interruption = new AbortController()
    const stops = this.interruptLater(interruption)
    let result: ToolResult
    call.signal = AbortSignal.any([callerSignal, interruption.signal])
    try {
      result = await runTool()
    } finally {
      call.signal = callerSignal
      for (const stop of stops) stop()
    }
    const wasInterrupted = result.isError && interruption.signal.aborted && !callerSignal.aborted
    return (wasInterrupted && (await this.readNow(call, String(interruption.signal.reason)))) || result
  }

  /**
   * Always from a timer. The tool reads as soon as its wait ends, which on DSH 0.2 steering causes too, and an abort
   * between that read and the result would throw the output away.
   */
  private interruptLater(interruption: AbortController): Disposer[] {
    const stops: Disposer[] = []
    const interrupt = (delayMs: number, why: string): void =>
      void stops.push(this.clock.after(delayMs, () => interruption.abort(why)))
    const capMs = this.rules.longestWaitMs
    if (capMs !== undefined) interrupt(capMs, `waits are limited to ${capMs / 1000} s`)
    stops.push(this.agent.onSteering(() => interrupt(0, 'user steered')))
    return stops
  }

  private async readNow(call: ToolCall, why: string): Promise<ToolResult | undefined> {
    const tool = this.agent.visibleTool(JOB_OUTPUT_TOOL)
    if (!tool) return undefined
    const output = (await tool.execute({ ...(call.arguments as object), wait: false }, call)) as JobOutput
    const { job } = output
    const detail = job.detail === undefined ? why : `${job.detail}; ${why}`
    const value = isActive(job) ? { ...output, job: { ...job, detail } } : output
    return { isError: false, value, content: tool.output.render(call.arguments, value) }
  }
}

function isWait(call: ToolCall): boolean {
  return call.name === JOB_OUTPUT_TOOL && isRecord(call.arguments) && call.arguments.wait === true
}
