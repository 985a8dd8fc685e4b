import type { Clock } from '../../base/clock.ts'
import type { Disposer, DisposerStack } from '../../base/disposers.ts'
import { inject, perPlugin, type Feature } from '../../base/injection.ts'
import { Signal } from '../../base/signal.ts'
import { Tokens } from '../../base/tokens.ts'
import { registerCommand, type CommandResult } from '../../host/commands.ts'
import { Host } from '../../host/host.ts'
import type { ConversationShell } from '../../shared/conversation-shell.ts'
import { SHELL_LABELS } from '../../shared/shell.ts'
import { MODE_NAMES, type Language } from '../../shared/words.ts'
import { ConversationShells, UNDECIDED } from './conversation-shell.ts'

/** Changes that come together reach the page as one. */
const TELL_PAGES_MS = 50

const TEXTS = {
  en: {
    names: ['Shell: ', 'Path: ', 'Distribution: ', 'Permission: ', 'Why: ', 'Source: '],
    hostTool: "DSH's own tool",
    beside: ", beside DSH's own tool",
    persistent: ' (persistent)',
  },
  zh: {
    names: ['Shell：', '路径：', '发行版：', '权限：', '原因：', '来源：'],
    hostTool: 'DSH 自带的工具',
    beside: '，与 DSH 自带的工具并存',
    persistent: '（持久）',
  },
}

/** `/shell`: which shell this conversation has, and why. `/shell <dialect>` chooses it. */
@perPlugin
export class ShellCommand implements Feature {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(Tokens.clock) private readonly clock: Clock,
    @inject(ConversationShells) private readonly conversations: ConversationShells,
  ) {}

  attach(steps: DisposerStack): void {
    // DSH carries no event of a plugin to its page. It does tell of a change to the commands, and the chip then asks.
    const renewal = new Signal()
    let cancel: Disposer | undefined
    steps.push(() => cancel?.())
    steps.push(
      this.conversations.onShownChange(() => {
        cancel?.()
        cancel = this.clock.after(TELL_PAGES_MS, () => renewal.emit())
      }),
    )
    registerCommand(this.host, {
      name: 'shell',
      description: {
        en: "Show this conversation's shell, or choose it before the first message",
        zh: '查看此会话的 shell，或在发送第一条消息之前选择',
      },
      hint: '[dialect | default]',
      renewal,
      run: (agentId, input) => this.answer(agentId, input),
    })
  }

  private async answer(agentId: string, input: string): Promise<CommandResult> {
    const refusal = input === '' ? undefined : await this.conversations.pick(agentId, input)
    const conversation = refusal ? undefined : this.conversations.describe(agentId)
    if (!conversation) return { kind: 'error', text: refusal ?? UNDECIDED }
    return { kind: 'success', text: { en: describe(conversation, 'en'), zh: describe(conversation, 'zh') } }
  }
}

function describe({ decision, name, source }: ConversationShell, language: Language): string {
  const { placement, shell, mode, persistent, reason } = decision
  const texts = TEXTS[language]
  const ours = placement === 'none' ? undefined : shell
  const extras = `${persistent ? texts.persistent : ''}${placement === 'beside' ? texts.beside : ''}`
  const other = ['rival-tool', 'no-host-shell'].includes(reason.code) ? name[language] : texts.hostTool
  const facts = [
    ours ? `${SHELL_LABELS[ours.kind]}${extras}` : other,
    ours?.path,
    ours?.distribution,
    mode && (MODE_NAMES[mode] ?? mode),
    reason[language],
    source.map((words) => words[language]).join(' '),
  ]
  return facts.flatMap((fact, index) => (fact ? `${texts.names[index]}${fact}` : [])).join('\n')
}
