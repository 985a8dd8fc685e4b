import { DiagnosticLog } from '../../base/diagnostic-log.ts'
import type { DisposerStack } from '../../base/disposers.ts'
import { inject, perAgent } from '../../base/injection.ts'
import { messageOf } from '../../base/unknown.ts'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import type { Notice } from '../../host/notice.ts'
import { isService, loadedPlugins, pluginToolTest } from '../../host/tool-origin.ts'
import type { PreDecision, ToolCall, ToolResult } from '../../host/types.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import { CATALOG_TOOL } from '../../shared/deep.ts'
import { ToolCatalog } from '../catalog/tool-catalog.ts'
import { DeepModes } from '../deep-modes.ts'
import { ToolLedger } from '../tool-ledger.ts'
import { failureNotice, type Report } from './failure-notice.ts'
import { failureIn } from './verdict.ts'

const CONTEXT = { name: 'shell-switch:disabled-tools', order: 150 }

/** Counts the failures of plugin tools, and stops calls to those that are disabled. */
@perAgent
export class ToolFence {
  /** For the next notice. */
  private readonly reports = new Map<string, Report>()
  /** The model's reply whose calls are running. */
  private reply: object | undefined
  /** For each tool, the reply in which its last failure counted. */
  private readonly countedIn = new Map<string, unknown>()

  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(DeepModes) private readonly modes: DeepModes,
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
    steps.push(this.ledger.cleared.subscribe(() => this.reports.clear()))
    steps.push(
      this.agent.onEvent(({ type }) => {
        if (type.startsWith('step/')) this.reply = type === 'step/start' ? {} : undefined
      }),
    )
  }

  private async admit({ name }: ToolCall, next: () => Promise<PreDecision>): Promise<PreDecision> {
    if (!this.ledger.isDisabled(name) || !this.agent.visibleTool(name)) return next()
    const alternatives = await this.catalog.alternativesTo(name)
    const instead = alternatives.length > 0 ? `Alternatives: ${alternatives.join(', ')}; or search` : 'Search'
    const reason = `${name} is disabled in this conversation because it failed, and was not called. Do not retry or investigate it. ${instead} ${CATALOG_TOOL} for another way.`
    return { kind: 'deny', reason }
  }

  private async watch(call: ToolCall, next: () => Promise<ToolResult>): Promise<ToolResult> {
    const { epoch } = this.ledger
    // Later listeners swap the call's signal for their own, which also fires at a timeout.
    const { signal } = call
    const batch = this.reply ?? call.rootCallId ?? call.callId
    const result = await next()
    try {
      const counts = this.settings.current.toolCompatibility && (await pluginToolTest(this.host, this.agent))(call.name)
      if (counts && !signal.aborted && epoch === this.ledger.epoch) this.count(call, result, batch)
    } catch (error) {
      this.log.warn('deep', `the result of ${call.name} was not judged: ${messageOf(error)}`)
    }
    return result
  }

  /** Calls that the model made together met one fault, and count once, whether or not DSH ran them side by side. */
  private count({ name, arguments: args }: ToolCall, result: ToolResult, batch: unknown): void {
    const parameters = this.agent.visibleTool(name)?.parameters
    if (!parameters) return
    if (!result.isError) return this.ledger.noteSuccess(name)
    const failure = failureIn(result, {
      args,
      parameters,
      workspace: this.agent.workspace,
      plugins: loadedPlugins(this.host),
      isService: (service) => isService(this.host, service),
    })
    if (!failure || (this.countedIn.get(name) === batch && failure.cause !== 'broken')) return
    const inARow = this.ledger.noteFailure(name, failure)
    if (inARow > 0) this.countedIn.set(name, batch)
    const { cause, plugin } = failure
    const isDisabled = this.ledger.isDisabled(name)
    this.log.record('deep', { tool: name, cause, inARow, disabled: isDisabled })
    // Words that we do not know say nothing until they have come for a second input.
    if (cause !== 'same' || inARow > 1) this.report({ tool: name, cause, plugin, isDisabled, inSubagent: false })
  }

  /** The user reads the conversation at the top, so a subagent's report goes up to it. */
  private report(report: Report): void {
    const key = `${report.inSubagent} ${report.tool}`
    if (!this.reports.get(key)?.isDisabled) this.reports.set(key, report)
    const { isSubagent, parentId } = this.agent
    const parent = isSubagent && parentId !== undefined ? this.modes.of(parentId) : undefined
    parent?.fence.report({ ...report, inSubagent: true })
  }

  /** This is how the model learns of a reset too, without being woken. */
  private contextText(): string {
    const names = this.ledger.disabled.map(({ tool }) => tool).filter((name) => this.agent.visibleTool(name))
    return names.length > 0 ? `Disabled tools: ${names.join(', ')}.` : ''
  }

  private takeNotice(): Notice | undefined {
    const notice = failureNotice([...this.reports.values()])
    this.reports.clear()
    return notice
  }
}
