// One conversation's shell as the user sees and chooses it, in the chip or with `/shell`.
import type { AgentScope } from '../../agent/agent-scope.ts'
import { AgentScopes } from '../../agent/agent-scopes.ts'
import { Decisions } from '../../agent/decisions.ts'
import { chooseShell } from '../../agent/shell-choice.ts'
import { ShellChooser, type ChoiceQuery } from '../../agent/shell-chooser.ts'
import type { Disposer } from '../../base/disposers.ts'
import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { Host } from '../../host/host.ts'
import { policyOf } from '../../host/permissions.ts'
import { DiscoveryService, finishSearch } from '../../services/discovery/discovery-service.ts'
import { ValidationService } from '../../services/validation/validation-service.ts'
import { READERS } from '../../settings/readers.ts'
import { isAsChosen, type ConversationShell, type ShellPick } from '../../shared/conversation-shell.ts'
import type { AgentDecision } from '../../shared/decision.ts'
import { isConfined } from '../../shared/modes.ts'
import { dialectFitsPlatform, DIALECTS, type Dialect } from '../../shared/settings.ts'
import { SHELL_LABELS, type Shell, type ShellKindName } from '../../shared/shell.ts'
import type { Words } from '../../shared/words.ts'
import { kindOf } from '../../shell/kinds/kinds.ts'
import { StatusReader } from './status.ts'

type Name = Words & { short: string }

const MAX_SHOWN = 100
const SHORT_NAMES: Record<ShellKindName, string> = {
  'git-bash': 'Git',
  msys2: 'MSYS',
  cygwin: 'Cyg',
  bash: 'bash',
  zsh: 'zsh',
  wsl: 'WSL',
  busybox: 'BB',
}
const NAMES_BY_REASON: Record<string, Name> = {
  'rival-tool': { en: "Another plugin's shell", zh: '其他插件的 shell', short: '?' },
  'no-host-shell': { en: 'No shell', zh: '没有 shell', short: '–' },
}
const PICKED: Words = { en: 'Chosen for this conversation.', zh: '为此会话单独选择。' }
const FROM_SETTINGS: Words = {
  en: 'Follows Settings → General → Terminal tool.',
  zh: '跟随“设置 → 通用设置 → 终端工具”。',
}
const STARTED: Words = {
  en: 'This conversation has started, so it keeps its shell. Choose another in a new one, before its first message.',
  zh: '此会话已经开始，因此保持现有的 shell。如需更换，请在新会话中发送第一条消息之前选择。',
}
export const UNDECIDED: Words = {
  en: 'No shell was decided for this conversation. Settings → General → Terminal tool says why.',
  zh: '尚未为此会话确定 shell。原因见“设置 → 通用设置 → 终端工具”。',
}

@perPlugin
export class ConversationShells {
  /** The conversations whose chip a page has asked for, the latest last. */
  private readonly shown = new Set<string>()

  constructor(
    @inject(Host) private readonly host: Host,
    @inject(Machine) private readonly machine: Machine,
    @inject(AgentScopes) private readonly scopes: AgentScopes,
    @inject(Decisions) private readonly decisions: Decisions,
    @inject(ShellChooser) private readonly chooser: ShellChooser,
    @inject(StatusReader) private readonly status: StatusReader,
    @inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @inject(ValidationService) private readonly validation: ValidationService,
  ) {}

  describeToPage(agentId: string): ConversationShell | undefined {
    const { shown } = this
    shown.delete(agentId)
    const [oldest = agentId] = shown.add(agentId)
    if (shown.size > MAX_SHOWN) shown.delete(oldest)
    return this.describe(agentId)
  }

  /** Not for subagents and other conversations that no page shows. */
  onShownChange(listener: () => void): Disposer {
    return this.decisions.changed.subscribe((agentId) => this.shown.has(agentId) && listener())
  }

  /** Nothing for a conversation that DSH has not opened. */
  describe(agentId: string): ConversationShell | undefined {
    const { decisions, machine } = this
    const scope = this.scopes.of(agentId)
    const pick = scope?.picked.read()
    // First, because this look finds a BusyBox that was installed from outside, and the decision then changes.
    const needsBusybox = scope !== undefined && this.chooser.needsBusybox(this.queryOf(scope, pick))
    const decidedOn = decisions.of(agentId)?.shell
    // No event tells of a shell that is deleted.
    if (decidedOn && !this.validation.recheck(decidedOn).ok) scope?.refresh()
    const decision = decisions.of(agentId)
    if (!decision) return undefined

    const { shell, reason } = decision
    const name = NAMES_BY_REASON[reason.code] ?? nameOf(shellInUse(decision), machine)
    const lastRan = scope?.history.lastShell
    const lock = scope ? lockOf(scope) : reason
    const origin = pick ? PICKED : lock ? undefined : FROM_SETTINGS
    return {
      decision,
      platform: machine.platform,
      name: { en: name.en, zh: name.zh },
      shortName: name.short,
      ...(lastRan !== name.en && { lastRan }),
      sandbox: scope && !(reason.code in NAMES_BY_REASON) ? sandboxOf(scope, shellInUse(decision)) : undefined,
      isAmiss: !isAsChosen(decision),
      needsBusybox,
      pick: pick ?? 'default',
      // The settings may have changed since a conversation began.
      source: [origin ?? [], (shell && !lock && this.status.programSource(shell)) || []].flat(),
      lock,
    }
  }

  /** Gives the reason if it refuses, and then changes nothing. */
  async pick(agentId: string, typed: string): Promise<Words | undefined> {
    const { platform } = this.machine
    const pick = readPick(typed)
    if (!pick || (pick !== 'default' && !dialectFitsPlatform(pick, platform))) return notAPick(typed, platform)
    const dialect = pick === 'default' ? undefined : pick
    const scope = this.scopes.of(agentId)
    if (!scope) return UNDECIDED
    if (dialect && !lockOf(scope)) await finishSearch(this.discovery, dialect)

    const lock = lockOf(scope)
    if (lock) return lock
    const choice = dialect && chooseShell(this.chooser.facts(this.queryOf(scope, dialect))).choice
    if (choice && !choice.ok && choice.reason.code !== 'host-chosen') return choice.reason
    scope.picked.write(dialect)
    scope.refresh()
    return undefined
  }

  private queryOf({ agent }: AgentScope, picked: Dialect | undefined): ChoiceQuery {
    return { mode: policyOf(this.host, agent)?.mode, workspace: agent.workspace, picked }
  }
}

function readPick(typed: string): ShellPick | undefined {
  return /^["'“‘]?(default|默认)["'”’]?$/i.test(typed.normalize('NFKC')) ? 'default' : READERS.dialect.read(typed)
}

function notAPick(typed: string, platform: string): Words {
  const names = [...DIALECTS.filter((name) => dialectFitsPlatform(name, platform)), 'default']
  return {
    en: `"${typed}" is not a shell that can be chosen here. Type /shell and one of ${names.join(', ')}.`,
    zh: `这里不能选择 "${typed}"。请输入 /shell，后接 ${names.join('、')} 之一。`,
  }
}

function lockOf({ agent, conversation }: AgentScope): Words | undefined {
  return conversation.started || agent.isSubagent ? STARTED : undefined
}

/** Where ours stands beside DSH's tool after a failure, it is DSH's that works. */
function shellInUse(decision: AgentDecision): Shell | undefined {
  const isUsable = isAsChosen(decision) || decision.reason.code === 'needs-approval'
  return isUsable && decision.placement !== 'none' ? decision.shell : undefined
}

function nameOf(shell: Shell | undefined, { isWindows }: Machine): Name {
  if (shell) return { en: SHELL_LABELS[shell.kind], zh: SHELL_LABELS[shell.kind], short: SHORT_NAMES[shell.kind] }
  return isWindows
    ? { en: 'PowerShell', zh: 'PowerShell', short: 'PS' }
    : { en: "DSH's bash", zh: 'DSH 自带的 bash', short: 'DSH' }
}

function sandboxOf({ agent }: AgentScope, shell: Shell | undefined): ConversationShell['sandbox'] {
  if (!isConfined(policyOf(agent.host, agent))) return 'off'
  return shell && !kindOf(shell).canBeConfined ? 'on-approval' : 'on'
}
