import { DiagnosticLog } from '../../base/diagnostic-log.ts'
import type { Scope } from '../../base/injection.ts'
import { isRecord, messageOf } from '../../base/unknown.ts'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import { movesToBackground } from '../../host/job-tools.ts'
import { callLimits } from '../../host/limits.ts'
import type { ToolCall } from '../../host/types.ts'
import { WaitingRules } from '../../services/jobs/waiting-rules.ts'
import { AgentShells } from '../../shell/agent-shells.ts'

/** Applies `foregroundSeconds` to DSH's own shell tool, as a shorter timeout, where a timeout does not kill. */
export function hostShellCap(scope: Scope): void {
  scope.steps.push(
    scope.get(HostAgent).intercept('tools/pre-execute', async (call, next) => {
      // DSH's automatic review fails a call whose arguments were changed before it saw them.
      const decision = await next()
      try {
        shortenTimeout(scope, call)
      } catch (error) {
        scope
          .get(DiagnosticLog)
          .warn('waiting', `foregroundSeconds was not applied to ${call.name}: ${messageOf(error)}`)
      }
      return decision
    }),
  )
}

function shortenTimeout({ get }: Scope, call: ToolCall): void {
  const host = get(Host)
  const capMs = get(WaitingRules).longestWaitMs
  const isHostShell = call.name === 'pwsh' || (call.name === 'bash' && !get(AgentShells).offer)
  if (capMs === undefined || !isHostShell || !isRecord(call.arguments)) return
  const { command, timeoutMs, run_in_background: inBackground } = call.arguments
  // A bad argument is the tool's to report.
  if (inBackground === true || typeof command !== 'string' || !isTimeout(timeoutMs)) return
  if (!movesToBackground(host, get(HostAgent), call.name)) return
  if (callLimits(host, timeoutMs).timeoutMs <= capMs) return
  Reflect.set(call, 'arguments', Object.freeze({ ...call.arguments, timeoutMs: capMs }))
}

function isTimeout(value: unknown): value is number | undefined {
  return value === undefined || (typeof value === 'number' && value > 0)
}
