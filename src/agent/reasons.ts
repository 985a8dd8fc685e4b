import { HOW_TO_INSTALL } from '../shared/busybox.ts'
import type { Reason } from '../shared/reason.ts'
import { describeShell, type Shell } from '../shared/shell.ts'
import { MODE_NAMES } from '../shared/words.ts'

/** Outcomes that need nobody's attention, and so stay out of DSH's own log. */
const ORDINARY_CODES = [
  'in-use',
  'sandboxed',
  'needs-approval',
  'confined',
  'both-kept',
  'host-chosen',
  'no-host-shell',
  'older-conversation',
]

export function isOrdinary(reason: Reason): boolean {
  return ORDINARY_CODES.includes(reason.code)
}

export function isHeldBackBySandbox({ code }: Reason): boolean {
  return code === 'needs-approval' || code === 'confined'
}

export function inUse(shell: Shell): Reason {
  return {
    code: 'in-use',
    en: `Commands run in ${describeShell(shell)}.`,
    zh: `命令在 ${describeShell(shell)} 中运行。`,
  }
}

export function sandboxed(shell: Shell, unconfined?: Shell): Reason {
  const other = unconfined && describeShell(unconfined)
  return {
    code: 'sandboxed',
    en: `Commands run in ${describeShell(shell)}, inside DSH's sandbox and without approvals. ${other ? `One that you allow to leave the sandbox runs in ${other}. ` : ''}PowerShell stays available.`,
    zh: `命令在 ${describeShell(shell)} 中运行，位于 DSH 的沙箱内，无需批准。${other ? `经你批准在沙箱外运行的命令使用 ${other}。` : ''}PowerShell 仍然可用。`,
  }
}

export const installBusybox: Reason = {
  code: 'no-busybox',
  en: `With BusyBox, new conversations run their commands inside the sandbox, without approvals. ${HOW_TO_INSTALL.en}`,
  zh: `安装 BusyBox 后，新会话的命令可在沙箱内运行，无需批准。${HOW_TO_INSTALL.zh}`,
}

export function needsApproval(shell: Shell, mode: string): Reason {
  const name = MODE_NAMES[mode] ?? mode
  return {
    code: 'needs-approval',
    en: `Under ${name}, ${describeShell(shell)} needs approval for each call, because it cannot start inside DSH's Windows sandbox. PowerShell stays available. Choose Full access to use it without asking.`,
    zh: `${describeShell(shell)} 无法在 DSH 的 Windows 沙箱内启动，所以在 ${name} 模式下每次调用都需要批准。PowerShell 仍然可用。选择 Full access 即可直接使用。`,
  }
}

export function confined(shell: Shell, mode: string): Reason {
  const name = MODE_NAMES[mode] ?? mode
  return {
    code: 'confined',
    en: `Under ${name}, this agent keeps PowerShell: ${describeShell(shell)} cannot start inside DSH's Windows sandbox, and the agent cannot ask for approval. Choose Full access to use it.`,
    zh: `${describeShell(shell)} 无法在 DSH 的 Windows 沙箱内启动，而此智能体不能请求批准，所以在 ${name} 模式下继续使用 PowerShell。选择 Full access 即可使用它。`,
  }
}

export function bothKept(shell: Shell): Reason {
  return {
    code: 'both-kept',
    en: `Commands run in ${describeShell(shell)}. DSH's own shell tool stays too, because this conversation has already seen it.`,
    zh: `命令在 ${describeShell(shell)} 中运行。此会话已经见过 DSH 自带的终端工具，所以它也会保留。`,
  }
}

export const hostChosen: Reason = {
  code: 'host-chosen',
  en: "DSH's own shell tool is chosen.",
  zh: '已选择 DSH 自带的终端工具。',
}

export const noHostShell: Reason = {
  code: 'no-host-shell',
  en: 'This agent has no shell tool, so it is given none.',
  zh: '此智能体没有终端工具，因此不会为它添加。',
}

export const olderConversation: Reason = {
  code: 'older-conversation',
  en: "This conversation began without the plugin's shell, so it keeps DSH's own tool. Start a new one to switch.",
  zh: '此会话开始时没有使用本插件的 shell，所以继续使用 DSH 自带的工具。新建会话即可切换。',
}

export const unreadableRecord: Reason = {
  code: 'unreadable-record',
  en: "The record of this conversation's shell is damaged or from a later release, so it has DSH's own tool.",
  zh: '此会话的 shell 记录已损坏或来自更新的版本，因此使用 DSH 自带的工具。',
}

export function unsavedRecord(problem: string): Reason {
  return {
    code: 'unsaved-record',
    en: `No record of this conversation's shell could be kept, because the plugin cannot write to ${problem}. So it has DSH's own tool. Make that folder writable.`,
    zh: `插件无法写入 ${problem}，没能保存此会话的 shell 记录，因此使用 DSH 自带的工具。请让该文件夹可写。`,
  }
}

export function rivalTool(name: string): Reason {
  return {
    code: 'rival-tool',
    en: `Another plugin already provides the "${name}" tool, so this one stands down. Remove the other shell plugin to use this one.`,
    zh: `另一个插件已经提供了 "${name}" 工具，本插件不再接管。移除另一个终端插件后即可使用本插件。`,
  }
}

export function unsupportedHost(missingSeams: string[]): Reason {
  return {
    code: 'unsupported-host',
    en: `This DSH is not supported: it lacks ${missingSeams.join(', ')}.`,
    zh: `不支持当前的 DSH：缺少 ${missingSeams.join('、')}。`,
  }
}

export function setUpFailed(cause: string): Reason {
  return {
    code: 'set-up-failed',
    en: `The switch failed and was undone, so the agent keeps DSH's own tool: ${cause}`,
    zh: `切换失败并已撤销，智能体继续使用 DSH 自带的工具：${cause}`,
  }
}

export function launchFailed(shell: Shell, cause: string): Reason {
  return {
    code: 'launch-failed',
    en: `${describeShell(shell)} did not start, so DSH's own shell tool is available again: ${cause}`,
    zh: `${describeShell(shell)} 未能启动，DSH 自带的终端工具已恢复可用：${cause}`,
  }
}
