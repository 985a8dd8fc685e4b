import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import type { Reason } from '../../shared/reason.ts'
import { Conversation } from '../conversation/conversation.ts'
import { NO_HISTORY, SHELL_RECORD, type ShellHistory, type ShellRecord } from '../conversation/shell-record.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { olderConversation, unreadableRecord } from './reasons.ts'
import { ShellPlanner } from './shell-planner.ts'

/** Rule 4: a conversation keeps its shell. Only one with no past reads the settings. */
@injectable()
export class ConversationShell {
  record: ShellRecord = withoutShell(olderConversation)
  /** A record that cannot be read is left as it is: a later release may have written it. */
  private isWritable = false

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Conversation) private readonly conversation: Conversation,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(ShellPlanner) private readonly planner: ShellPlanner,
  ) {}

  load(): void {
    const own = this.conversation.recall(SHELL_RECORD)
    const recalled = own.state === 'absent' ? this.conversation.inherit(SHELL_RECORD) : own
    this.isWritable = recalled.state !== 'unreadable'
    if (recalled.state === 'unreadable') this.record = withoutShell(unreadableRecord)
    else if (recalled.state === 'found') {
      const startsAnew = own.state === 'absent' && !this.conversation.started
      this.record = startsAnew ? { ...recalled.value, ...NO_HISTORY } : recalled.value
    } else if (this.conversation.started || this.agent.parentHasHistory) this.record = withoutShell(olderConversation)
    else this.record = this.fromSettings()
  }

  remember(history: Partial<ShellHistory>): void {
    this.record = { ...this.record, ...history }
    if (this.isWritable) this.conversation.draft(SHELL_RECORD, this.record)
  }

  private fromSettings(): ShellRecord {
    const { dialect, persistent, loadProfile, runShellTool } = this.settings.current
    const choice = this.planner.choose(this.agent.workspace)
    // Where a named shell is missing, `run_shell` must not quietly use DSH's.
    const mayUseHostShell = ['auto', 'host', 'pwsh'].includes(dialect) && !this.settings.shellProblem
    return {
      choice,
      persistent,
      loadProfile,
      runShellTool: runShellTool && (choice.ok || mayUseHostShell),
      ...NO_HISTORY,
    }
  }
}

function withoutShell(reason: Reason): ShellRecord {
  return { choice: { ok: false, reason }, persistent: 'auto', loadProfile: false, runShellTool: false, ...NO_HISTORY }
}
