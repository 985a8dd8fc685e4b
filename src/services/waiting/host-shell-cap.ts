import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import { movesToBackground } from '../../host/job-tools.ts'
import type { ToolCall } from '../../host/types.ts'
import { DiagnosticLog } from '../diagnostics/diagnostic-log.ts'
import type { DisposerStack } from '../scope/disposers.ts'
import type { Feature } from '../scope/feature.ts'
import { ActiveShell } from '../shells/active-shell.ts'
import { isRecord, messageOf } from '../unknown.ts'
import { WaitingRules } from './waiting-rules.ts'

/** Applies `foregroundSeconds` to DSH's own shell tool, as a shorter timeout, where a timeout does not kill. */
@injectable()
export class HostShellCap implements Feature {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(WaitingRules) private readonly rules: WaitingRules,
    @inject(ActiveShell) private readonly active: ActiveShell,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(
      this.agent.intercept('tools/pre-execute', (call, next) => {
        try {
          this.shortenTimeout(call)
        } catch (error) {
          this.log.warn('waiting', `foregroundSeconds was not applied to ${call.name}: ${messageOf(error)}`)
        }
        return next()
      }),
    )
  }

  private shortenTimeout(call: ToolCall): void {
    const capMs = this.rules.longestWaitMs
    const isHostShell = call.name === 'pwsh' || (call.name === 'bash' && !this.active.shell)
    if (capMs === undefined || !isHostShell || !isRecord(call.arguments)) return
    const { command, timeoutMs, run_in_background: inBackground } = call.arguments
    // A bad argument is the tool's to report.
    if (inBackground === true || typeof command !== 'string' || !isTimeout(timeoutMs)) return
    if (!movesToBackground(this.host, this.agent, call.name)) return
    if (this.host.require('shell').resolve({ command, timeoutMs }).timeoutMs <= capMs) return
    Reflect.set(call, 'arguments', Object.freeze({ ...call.arguments, timeoutMs: capMs }))
  }
}

function isTimeout(value: unknown): value is number | undefined {
  return value === undefined || (typeof value === 'number' && value > 0)
}
