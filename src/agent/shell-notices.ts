import type { DisposerStack } from '../base/disposers.ts'
import { inject, perAgent, type Feature } from '../base/injection.ts'
import { HostAgent } from '../host/agent.ts'
import type { Notice } from '../host/notice.ts'
import { SHELL_LABELS } from '../shared/shell.ts'
import { Decisions } from './decisions.ts'
import { isHeldBackBySandbox } from './reasons.ts'
import { ShellMemory } from './shell-record.ts'
import { ShellSwap } from './shell-swap.ts'

/** Tells the user, once, why the conversation's commands do not run in the shell that was chosen. */
@perAgent
export class ShellNotices implements Feature {
  private hasToldOfLoss = false

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ShellMemory) private readonly memory: ShellMemory,
    @inject(ShellSwap) private readonly swap: ShellSwap,
    @inject(Decisions) private readonly decisions: Decisions,
  ) {}

  attach(steps: DisposerStack): void {
    if (!this.agent.isSubagent) steps.push(this.agent.noticeAfterTurn(() => this.ofLoss() ?? this.ofSandbox()))
  }

  private ofLoss(): Notice | undefined {
    const { loss } = this.swap
    const { choice } = this.memory.record
    if (!loss || !choice.ok || this.hasToldOfLoss) return undefined
    this.hasToldOfLoss = true
    const label = SHELL_LABELS[choice.shell.kind]
    const summary = {
      en: `This conversation's ${label} cannot be used, so it has DSH's own tool`,
      zh: `此会话的 ${label} 无法使用，命令改用 DSH 自带的工具`,
    }
    return { summary, text: loss }
  }

  private ofSandbox(): Notice | undefined {
    const { shell, reason } = this.decisions.of(this.agent.id) ?? {}
    if (!shell || !reason || this.memory.record.userWasTold) return undefined
    if (!isHeldBackBySandbox(reason) && reason.code !== 'not-in-sandbox') return undefined
    this.memory.remember({ userWasTold: true })
    const label = SHELL_LABELS[shell.kind]
    const summary = isHeldBackBySandbox(reason)
      ? { en: `Choose Full access to use ${label}`, zh: `选择 Full access 即可使用 ${label}` }
      : {
          en: `${label} did not start in the sandbox, so commands use PowerShell`,
          zh: `${label} 未能在沙箱内启动，命令改用 PowerShell`,
        }
    return { summary, text: reason }
  }
}
