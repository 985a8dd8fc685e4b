import { inject } from 'tsyringe'
import { DiagnosticLog } from '../../base/diagnostic-log.ts'
import type { DisposerStack } from '../../base/disposers.ts'
import { perAgent } from '../../base/injection.ts'
import { messageOf } from '../../base/unknown.ts'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import type { Notice } from '../../host/notice.ts'
import { knownProvider, pluginToolTest } from '../../host/tool-origin.ts'
import type { PreDecision, ToolCall, ToolResult } from '../../host/types.ts'
import { SettingsService } from '../../services/settings/settings-service.ts'
import { CATALOG_TOOL, ToolCatalog } from '../catalog/tool-catalog.ts'
import { ToolLedger } from '../tool-ledger.ts'
import { failureNotice, type TurnFailures } from './failure-notice.ts'
import { verdictOn } from './verdict.ts'

const CONTEXT = { name: 'shell-switch:disabled-tools', order: 150 }

/** Counts the failures of plugin tools, and stops calls to those that are disabled. */
@perAgent
export class ToolFence {
  private readonly failedThisTurn = new Map<string, TurnFailures>()

  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ToolLedger) private readonly ledger: ToolLedger,
    @inject(ToolCatalog) private readonly catalog: ToolCatalog,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(this.agent.intercept('tools/pre-execute', (call, next) => this.admit(call, next)))
    // A call that a hook, a guard or the user denied never reaches this stage.
    steps.push(this.agent.intercept('tools/execute', (call, next) => this.watch(call, next)))
    steps.push(this.agent.addContext({ ...CONTEXT, text: () => this.contextText() }))
    steps.push(this.agent.noticeAfterTurn(() => this.takeNotice()))
    steps.push(this.ledger.cleared.subscribe(() => this.failedThisTurn.clear()))
  }

  private async admit({ name }: ToolCall, next: () => Promise<PreDecision>): Promise<PreDecision> {
    if (!this.ledger.disabled.includes(name) || !this.agent.visibleTool(name)) return next()
    const alternatives = await this.catalog.alternativesTo(name)
    const instead = alternatives.length > 0 ? `Alternatives: ${alternatives.join(', ')}; or search` : 'Search'
    const reason = `${name} is disabled in this conversation because it failed, and was not called. Do not retry or investigate it. ${instead} ${CATALOG_TOOL} for another way.`
    return { kind: 'deny', reason }
  }

  private async watch(call: ToolCall, next: () => Promise<ToolResult>): Promise<ToolResult> {
    const { epoch } = this.ledger
    // Later listeners swap the call's signal for their own, which also fires at a timeout.
    const { signal } = call
    const result = await next()
    try {
      const counts = this.settings.current.toolCompatibility && (await pluginToolTest(this.host, this.agent))(call.name)
      if (counts && !signal.aborted && epoch === this.ledger.epoch) this.count(call, result)
    } catch (error) {
      this.log.warn('deep', `the result of ${call.name} was not judged: ${messageOf(error)}`)
    }
    return result
  }

  private count({ name, arguments: args }: ToolCall, result: ToolResult): void {
    const tool = this.agent.visibleTool(name)
    const verdict = tool ? verdictOn(result, args, tool.parameters) : 'excused'
    if (verdict === 'excused') return
    if (verdict === 'success') return this.ledger.noteSuccess(name)
    this.ledger.noteFailure(name, verdict === 'unavailable')
    const before = this.failedThisTurn.get(name)
    this.failedThisTurn.set(name, {
      count: (before?.count ?? 0) + 1,
      isUnavailable: verdict === 'unavailable' || before?.isUnavailable === true,
      provider: before?.provider ?? knownProvider(this.host, name, result.error?.message ?? ''),
    })
    this.log.record('deep', { tool: name, verdict, disabled: this.ledger.disabled.includes(name) })
  }

  /** This is how the model learns of a reset too, without being woken. */
  private contextText(): string {
    const names = this.ledger.disabled.filter((name) => this.agent.visibleTool(name))
    return names.length > 0 ? `Disabled tools: ${names.join(', ')}.` : ''
  }

  private takeNotice(): Notice | undefined {
    const notice = failureNotice(this.failedThisTurn, this.ledger.disabled)
    this.failedThisTurn.clear()
    return notice
  }
}
