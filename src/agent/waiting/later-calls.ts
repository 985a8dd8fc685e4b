import type { Scope } from '../../base/injection.ts'
import { isRecord } from '../../base/unknown.ts'
import { HostAgent } from '../../host/agent.ts'
import { JOB_TOOLS } from '../../host/job-tools.ts'
import type { ToolCall, ToolResult } from '../../host/types.ts'
import { RUN_SHELL_TOOL } from '../../shared/run-shell.ts'

const SHELL_TOOLS = ['bash', 'zsh', 'pwsh', RUN_SHELL_TOOL]

/** A reply's later calls count on its earlier commands having ended. Once one has moved to a job unasked, they do not run. */
export function holdLaterCalls({ get, steps }: Scope): void {
  const agent = get(HostAgent)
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
    agent.intercept('tools/pre-execute', async (call, next) =>
      unfinishedJob && callsOfReply.has(call.callId) && !JOB_TOOLS.includes(call.name)
        ? { kind: 'deny', reason: refusal(unfinishedJob) }
        : next(),
    ),
  )
}

/** A program sees `promoted` for itself, and a match is what `wait_for` asked for. */
function jobMovedUnasked({ name, parent }: ToolCall, { value }: ToolResult): string | undefined {
  if (parent !== undefined || !SHELL_TOOLS.includes(name) || !isRecord(value)) return undefined
  return value.kind === 'promoted' && value.matched !== true ? String(value.jobId) : undefined
}

function refusal(jobId: string): string {
  return `this call was not run: an earlier command of the same reply had not finished, and moved to background job ${jobId}. If this call depends on it, wait with job_output first; then repeat this call.`
}
