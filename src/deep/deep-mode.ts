import { Conversation } from '../agent/conversation.ts'
import { DiagnosticLog } from '../base/diagnostic-log.ts'
import type { DisposerStack } from '../base/disposers.ts'
import { inject, perAgent, type Feature } from '../base/injection.ts'
import { messageOf } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { CATALOG_TOOL } from '../shared/deep.ts'
import type { Words } from '../shared/words.ts'
import { CatalogTool } from './catalog/catalog-tool.ts'
import { CompactSdk } from './catalog/compact-sdk.ts'
import { DeepModes } from './deep-modes.ts'
import { ToolFence } from './fence/tool-fence.ts'
import { MODE } from './records.ts'
import { ResetCommand } from './reset-command.ts'
import { ToolLedger } from './tool-ledger.ts'
import { ProgramGuard } from './waiting/program-guard.ts'
import { QuestionTool } from './waiting/question-tool.ts'
import { WorkingRules } from './working-rules.ts'

const NAME_TAKEN = { en: `another plugin already offers ${CATALOG_TOOL}`, zh: `另一个插件已经提供了 ${CATALOG_TOOL}` }

/** Lays deep mode over one agent. Its failure never costs the shell. */
@perAgent
export class DeepMode implements Feature {
  isOn = false
  /** Why it is off although it was chosen. */
  problem: Words | undefined
  /** In the order in which they are added. */
  private readonly parts: Feature[]

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Conversation) private readonly conversation: Conversation,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
    @inject(DeepModes) private readonly modes: DeepModes,
    @inject(ToolLedger) readonly ledger: ToolLedger,
    @inject(CatalogTool) catalogTool: CatalogTool,
    @inject(CompactSdk) readonly sdk: CompactSdk,
    @inject(ToolFence) readonly fence: ToolFence,
    @inject(ResetCommand) resetCommand: ResetCommand,
    @inject(WorkingRules) workingRules: WorkingRules,
    @inject(ProgramGuard) programGuard: ProgramGuard,
    @inject(QuestionTool) questionTool: QuestionTool,
  ) {
    this.parts = [ledger, catalogTool, sdk, fence, resetCommand, workingRules, programGuard, questionTool]
  }

  get canBeChosen(): boolean {
    return !this.conversation.started && !this.agent.isSubagent
  }

  choose(enabled: boolean): void {
    this.conversation.save(MODE, { enabled })
  }

  attach(steps: DisposerStack): void {
    steps.push(this.modes.add(this.agent.id, this))
    this.problem = undefined
    if (!this.isChosen()) return
    if (this.agent.visibleTool(CATALOG_TOOL)) return this.standDown(NAME_TAKEN)
    const own = this.log.newStack()
    const undo = steps.push(() => {
      this.isOn = false
      own.unwind()
    })
    try {
      for (const part of this.parts) part.attach(own)
      this.isOn = true
    } catch (error) {
      undo()
      this.standDown({ en: messageOf(error), zh: messageOf(error) })
    }
  }

  private standDown(problem: Words): void {
    this.problem = problem
    this.log.warn('deep', `deep mode is off: ${problem.en}`)
  }

  /** A conversation that is not deep stores nothing, unless the user chose so. */
  private isChosen(): boolean {
    const own = this.conversation.recall(MODE)
    if (own.state === 'found') return own.value.enabled
    const inherited = own.state === 'absent' ? this.conversation.inherit(MODE) : own
    const enabled =
      inherited.state === 'found' ? inherited.value.enabled : this.canBeChosen && this.settings.current.deepMode
    if (enabled) this.conversation.draft(MODE, { enabled })
    return enabled
  }
}
