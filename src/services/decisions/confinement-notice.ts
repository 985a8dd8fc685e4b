import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import type { Notice } from '../../host/notice.ts'
import { SHELL_LABELS } from '../../shared/shell.ts'
import type { DisposerStack } from '../scope/disposers.ts'
import type { Feature } from '../scope/feature.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import { ConversationShell } from './conversation-shell.ts'
import { DecisionBoard } from './decision-board.ts'
import { isHeldBackBySandbox } from './reasons.ts'

/** Tells the user, once in a conversation, how to get the shell that the sandbox holds back. */
@injectable()
export class ConfinementNotice implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ConversationShell) private readonly conversation: ConversationShell,
    @inject(DecisionBoard) private readonly decisions: DecisionBoard,
  ) {}

  attach(steps: DisposerStack): void {
    const { choice } = this.conversation.record
    if (this.agent.isSubagent || !choice.ok || SHELL_KINDS[choice.shell.kind].canBeConfined) return
    steps.push(this.agent.noticeAfterTurn(() => this.compose()))
  }

  private compose(): Notice | undefined {
    const { shell, reason } = this.decisions.of(this.agent.id) ?? {}
    if (!shell || !reason || !isHeldBackBySandbox(reason) || this.conversation.record.userWasTold) return undefined
    this.conversation.remember({ userWasTold: true })
    // In both languages: only the browser knows the user's.
    const label = SHELL_LABELS[shell.kind]
    return {
      summary: `Choose Full access to use ${label} · 选择完全访问即可使用 ${label}`,
      text: `${reason.en}\n${reason.zh}`,
    }
  }
}
