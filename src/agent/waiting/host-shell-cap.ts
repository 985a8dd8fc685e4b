import { DiagnosticLog } from '../../base/diagnostic-log.ts'
import type { DisposerStack } from '../../base/disposers.ts'
import { inject, perAgent, type Feature } from '../../base/injection.ts'
import { isRecord, messageOf } from '../../base/unknown.ts'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import { movesToBackground } from '../../host/job-tools.ts'
import { callLimits } from '../../host/limits.ts'
import type { ToolCall } from '../../host/types.ts'
import { WaitingRules } from '../../services/jobs/waiting-rules.ts'
import { AgentShells } from '../../shell/agent-shells.ts'

/** Applies `foregroundSeconds` to DSH's own shell tool, as a shorter timeout, where a timeout does not kill. */
@perAgent
export class HostShellCap implements Feature {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(WaitingRules) private readonly rules: WaitingRules,
    @inject(AgentShells) private readonly shells: AgentShells,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(
      this.agent.intercept('tools/pre-execute', async (call, next) => {
        // DSH's automatic review fails a call whose arguments were changed before it saw them.
        const decision = await next()
        try {
          this.shortenTimeout(call)
        } catch (error) {
          this.log.warn('waiting', `foregroundSeconds was not applied to ${call.name}: ${messageOf(error)}`)
        }
        return decision
      }),
    )
  }

  private shortenTimeout(call: ToolCall): void {
    const capMs = this.rules.longestWaitMs
    const isHostShell = call.name === 'pwsh' || (call.name === 'bash' && !this.shells.setup)
    if (capMs === undefined || !isHostShell || !isRecord(call.arguments)) return
    const { command, timeoutMs, run_in_background: inBackground } = call.arguments
    // A bad argument is the tool's to report.
    if (inBackground === true || typeof command !== 'string' || !isTimeout(timeoutMs)) return
    if (!movesToBackground(this.host, this.agent, call.name) || callLimits(this.host, timeoutMs).timeoutMs <= capMs)
      return
    Reflect.set(call, 'arguments', Object.freeze({ ...call.arguments, timeoutMs: capMs }))
  }
}

function isTimeout(value: unknown): value is number | undefined {
  return value === undefined || (typeof value === 'number' && value > 0)
}
