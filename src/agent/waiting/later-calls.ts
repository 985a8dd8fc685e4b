import type { DisposerStack } from '../../base/disposers.ts'
import { inject, perAgent, type Feature } from '../../base/injection.ts'
import { isRecord } from '../../base/unknown.ts'
import { HostAgent } from '../../host/agent.ts'
import { JOB_TOOLS } from '../../host/job-tools.ts'
import type { ToolCall, ToolResult } from '../../host/types.ts'
import { SHELL_TOOLS } from '../shell-calls.ts'

/** A reply's later calls count on its earlier commands having ended. Once one has moved to a job unasked, they do not run. */
@perAgent
export class LaterCalls implements Feature {
  constructor(@inject(HostAgent) private readonly agent: HostAgent) {}

  attach(steps: DisposerStack): void {
    const { agent } = this
    let unfinishedJob: string | undefined
    /** DSH logs each call of the model before it runs. Other plugins' calls belong to no reply. */
    const callsOfReply = new Set<unknown>()

    steps.push(agent.onResult((call, result) => (unfinishedJob ??= jobMovedUnasked(call, result))))
    steps.push(
      agent.onEvent(({ type, data }) => {
        if (type === 'tool/call' && isRecord(data)) callsOfReply.add(data.callId)
        if (type !== 'step/start' && type !== 'turn/start') return
        unfinishedJob = undefined
        callsOfReply.clear()
      }),
    )
    steps.push(
      agent.refuse(({ callId, name }) =>
        unfinishedJob && callsOfReply.has(callId) && !JOB_TOOLS.includes(name) ? refusal(unfinishedJob) : undefined,
      ),
    )
  }
}

/** A program sees `promoted` for itself, and a match is what `wait_for` asked for. */
function jobMovedUnasked({ name, parent }: ToolCall, { value }: ToolResult): string | undefined {
  if (parent !== undefined || !SHELL_TOOLS.includes(name) || !isRecord(value)) return undefined
  return value.kind === 'promoted' && value.matched !== true ? String(value.jobId) : undefined
}

function refusal(jobId: string): string {
  return `this call was not run: an earlier command of the same reply had not finished, and moved to background job ${jobId}. If this call depends on it, wait with job_output first; then repeat this call.`
}
