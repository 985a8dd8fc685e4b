import type { Clock } from '../../base/clock.ts'
import type { Disposer } from '../../base/disposers.ts'
import type { Scope } from '../../base/injection.ts'
import { Tokens } from '../../base/tokens.ts'
import { isRecord } from '../../base/unknown.ts'
import { HostAgent } from '../../host/agent.ts'
import { isActive, JOB_OUTPUT_TOOL, readJob } from '../../host/job-tools.ts'
import type { ToolCall, ToolResult } from '../../host/types.ts'
import { runningJob } from '../../services/jobs/running-jobs.ts'
import { WaitingRules } from '../../services/jobs/waiting-rules.ts'

const UNREAD_MESSAGE =
  'the user has sent a message that you have not read yet, so this wait was not started. The job is unaffected. Read the message first; job_output without wait still works.'

/** Ends a `job_output` wait when the user steers or `foregroundSeconds` is up. The job runs on. */
export function jobWaits(scope: Scope): void {
  const agent = scope.get(HostAgent)
  scope.steps.push(
    agent.intercept('tools/pre-execute', async (call, next) =>
      isWait(call) && agent.hasUnreadSteering ? { kind: 'deny', reason: UNREAD_MESSAGE } : next(),
    ),
  )
  scope.steps.push(
    agent.intercept('tools/execute', (call, next) =>
      call.name === JOB_OUTPUT_TOOL ? read(scope, call, next) : next(),
    ),
  )
}

async function read(scope: Scope, call: ToolCall, runTool: () => Promise<ToolResult>): Promise<ToolResult> {
  const result = await (isWait(call) ? wait(scope, call, runTool) : runTool())
  if (!result.isError) runningJob(scope.get(HostAgent), jobIdOf(call))?.listed.noteRead()
  return result
}

async function wait(scope: Scope, call: ToolCall, runTool: () => Promise<ToolResult>): Promise<ToolResult> {
  const callerSignal = call.signal
  const interruption = new AbortController()
  const stops = interruptLater(scope, interruption)
  let result: ToolResult
  call.signal = AbortSignal.any([callerSignal, interruption.signal])
  try {
    result = await runTool()
  } finally {
    call.signal = callerSignal
    for (const stop of stops) stop()
  }
  const wasInterrupted = result.isError && interruption.signal.aborted && !callerSignal.aborted
  return (wasInterrupted && (await readNow(scope, call, String(interruption.signal.reason)))) || result
}

/**
 * Always from a timer. The tool reads as soon as its wait ends, which on DSH 0.2 steering causes too, and an abort
 * between that read and the result would throw the output away.
 */
function interruptLater({ get }: Scope, interruption: AbortController): Disposer[] {
  const stops: Disposer[] = []
  const interrupt = (delayMs: number, why: string): void =>
    void stops.push(get<Clock>(Tokens.clock).after(delayMs, () => interruption.abort(why)))
  const capMs = get(WaitingRules).longestWaitMs
  if (capMs !== undefined) interrupt(capMs, `waits are limited to ${capMs / 1000} s`)
  stops.push(get(HostAgent).onSteering(() => interrupt(0, 'user steered')))
  return stops
}

async function readNow({ get }: Scope, call: ToolCall, why: string): Promise<ToolResult | undefined> {
  const tool = get(HostAgent).visibleTool(JOB_OUTPUT_TOOL)
  if (!tool) return undefined
  const output = await readJob(get(HostAgent), jobIdOf(call), call)
  const { job } = output
  const detail = job.detail === undefined ? why : `${job.detail}; ${why}`
  const value = isActive(job) ? { ...output, job: { ...job, detail } } : output
  return { isError: false, value, content: tool.output.render(call.arguments, value) }
}

function jobIdOf(call: ToolCall): string {
  return String(isRecord(call.arguments) && call.arguments.job_id)
}

function isWait(call: ToolCall): boolean {
  return call.name === JOB_OUTPUT_TOOL && isRecord(call.arguments) && call.arguments.wait === true
}
