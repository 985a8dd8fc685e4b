import { Conversation } from '../agent/conversation.ts'
import { DiagnosticLog } from '../base/diagnostic-log.ts'
import { inject, perAgent, type Feature, type Scope } from '../base/injection.ts'
import { messageOf } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { CATALOG_TOOL } from '../shared/deep.ts'
import type { Words } from '../shared/words.ts'
import { catalogTool } from './catalog/catalog-tool.ts'
import { CompactSdk } from './catalog/compact-sdk.ts'
import { ToolFence } from './fence/tool-fence.ts'
import { MODE } from './records.ts'
import { resetCommand } from './reset-command.ts'
import { ToolLedger } from './tool-ledger.ts'
import { ProgramGuard } from './waiting/program-guard.ts'
import { questionTool } from './waiting/question-tool.ts'
import { workingRules } from './working-rules.ts'

/** In the order in which they are added. */
const FEATURES: Feature[] = [
  ({ get, steps }) => get(ToolLedger).attach(steps),
  catalogTool,
  ({ get, steps }) => get(CompactSdk).attach(steps),
  ({ get, steps }) => get(ToolFence).attach(steps),
  resetCommand,
  workingRules,
  ({ get, steps }) => get(ProgramGuard).attach(steps),
  questionTool,
]

const NAME_TAKEN = { en: `another plugin already offers ${CATALOG_TOOL}`, zh: `另一个插件已经提供了 ${CATALOG_TOOL}` }

export function deepMode(scope: Scope): void {
  scope.get(DeepMode).attach(scope)
}

/** Lays deep mode over one agent. Its parts are built only when it is on, and its failure never costs the shell. */
@perAgent
export class DeepMode {
  isOn = false
  /** Why it is off although it was chosen. */
  problem: Words | undefined

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Conversation) private readonly conversation: Conversation,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  get canBeChosen(): boolean {
    return !this.conversation.started && !this.agent.isSubagent
  }

  choose(enabled: boolean): void {
    this.conversation.save(MODE, { enabled })
  }

  attach({ get, steps }: Scope): void {
    this.problem = undefined
    if (!this.isChosen()) return
    if (this.agent.visibleTool(CATALOG_TOOL)) return this.standDown(NAME_TAKEN)
    const own = this.log.newStack()
    const undo = steps.push(() => {
      this.isOn = false
      own.unwind()
    })
    try {
      for (const feature of FEATURES) feature({ get, steps: own })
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
