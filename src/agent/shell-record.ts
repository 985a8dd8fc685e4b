import Schema from '@deepseek-ai/schemastery'
import { inject, perAgent } from '../base/injection.ts'
import { FLAG, optional, RecordStore, TEXT, type Topic } from '../base/record-store.ts'
import { HostAgent } from '../host/agent.ts'
import { SettingsService } from '../settings/settings-service.ts'
import type { Reason } from '../shared/reason.ts'
import { PERSISTENCE_CHOICES, type Persistence } from '../shared/settings.ts'
import { SHELL_KIND_NAMES } from '../shared/shell.ts'
import { Conversation } from './conversation.ts'
import { olderConversation, unreadableRecord, unsavedRecord } from './reasons.ts'
import { chooseShell, type ShellChoice } from './shell-choice.ts'
import { ShellChooser } from './shell-chooser.ts'
import { PickedDialect } from './shell-pick.ts'

/** What was chosen when the conversation began. Its subagents get the same. */
interface Chosen extends ShellChoice {
  persistent: Persistence
  loadProfile: boolean
  runShellTool: boolean
}

/** What the conversation has seen. None of these ever goes back to false. */
interface ShellHistory {
  toolOffered: boolean
  hostToolShown: boolean
  userWasTold: boolean
}

export type ShellRecord = Chosen & ShellHistory

const NO_HISTORY: ShellHistory = { toolOffered: false, hostToolShown: false, userWasTold: false }

const SHELL = Schema.object({
  kind: Schema.union(SHELL_KIND_NAMES).required(),
  path: TEXT,
  root: TEXT,
  distribution: Schema.string(),
})

export const SHELL_RECORD: Topic<ShellRecord> = {
  folder: 'shells',
  // Version 1 has no `unconfined`, so such a conversation keeps one shell for every call.
  version: 2,
  schema: Schema.object({
    choice: Schema.union([
      Schema.object({ ok: Schema.const(true).required(), shell: SHELL.required() }),
      Schema.object({ ok: Schema.const(false).required(), reason: Schema.object({ code: TEXT, en: TEXT, zh: TEXT }) }),
    ]).required(),
    unconfined: optional(SHELL),
    persistent: Schema.union(PERSISTENCE_CHOICES).required(),
    loadProfile: FLAG,
    runShellTool: FLAG,
    toolOffered: FLAG,
    hostToolShown: FLAG,
    userWasTold: FLAG,
  }),
}

/** One conversation's record of its shell. */
@perAgent
export class ShellMemory {
  record = withoutShell(unreadableRecord)

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Conversation) private readonly conversation: Conversation,
    @inject(RecordStore) private readonly store: RecordStore,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(ShellChooser) private readonly chooser: ShellChooser,
    @inject(PickedDialect) private readonly picked: PickedDialect,
  ) {}

  /** A conversation keeps its shell, so only one with no past reads the settings. */
  load(mode: string | undefined): void {
    this.record = this.recalled() ?? this.chosenNow(mode)
  }

  /** A record that cannot be read is left as it is: a later release may have written it. */
  remember(changes: Partial<ShellRecord>): void {
    const { choice } = (this.record = { ...this.record, ...changes })
    if (choice.ok || choice.reason !== unreadableRecord) this.conversation.draft(SHELL_RECORD, this.record)
  }

  private recalled(): ShellRecord | undefined {
    const { conversation } = this
    const own = conversation.recall(SHELL_RECORD)
    const recalled = own.state === 'absent' ? conversation.inherit(SHELL_RECORD) : own
    if (recalled.state === 'unreadable') return withoutShell(unreadableRecord)
    if (recalled.state === 'found')
      return own.state === 'absent' && !conversation.started ? { ...recalled.value, ...NO_HISTORY } : recalled.value
    if (!conversation.started && !this.agent.parentHasHistory) return undefined
    const problem = this.store.writeProblem(SHELL_RECORD)
    return withoutShell(problem ? unsavedRecord(problem) : olderConversation)
  }

  private chosenNow(mode: string | undefined): ShellRecord {
    const { current, shellProblem } = this.settings
    const { persistent, loadProfile } = current
    const facts = this.chooser.facts({ mode, workspace: this.agent.workspace, picked: this.picked.read() })
    const chosen = chooseShell(facts)
    // Where a named shell is missing, `run_shell` must not quietly use DSH's.
    const mayUseHostShell = ['auto', 'host', 'pwsh'].includes(facts.dialect) && !shellProblem
    const runShellTool = current.runShellTool && (chosen.choice.ok || mayUseHostShell)
    return { ...chosen, persistent, loadProfile, runShellTool, ...NO_HISTORY }
  }
}

function withoutShell(reason: Reason): ShellRecord {
  return { choice: { ok: false, reason }, persistent: 'auto', loadProfile: false, runShellTool: false, ...NO_HISTORY }
}
