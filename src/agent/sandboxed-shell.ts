// On Windows, `dialect: auto` has two shells to choose from: Git Bash, and BusyBox, which alone can be confined.
import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { DiscoveryService } from '../services/discovery/discovery-service.ts'
import { INSTALL_BUSYBOX, UNICODE_BUILD } from '../services/discovery/reasons.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { notInSandbox } from '../shell/sandbox-probe.ts'
import { StartFailures } from '../shell/start-failures.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import type { Reason } from '../shared/reason.ts'
import { describeShell, type Shell, type ShellCheck } from '../shared/shell.ts'

export function isInWindowsSandbox({ isWindows }: Machine, mode: string | undefined): mode is string {
  return isWindows && mode !== undefined && mode !== FULL_ACCESS
}

/** The BusyBox that the settings name or discovery finds, whether or not it has started. */
export function findBusybox({ get }: Scope, workspace?: string): ShellCheck {
  const settings = { ...get(SettingsService).current, dialect: 'busybox' as const }
  const check = get(DiscoveryService).choose(settings, workspace)
  const isOutOfReach = check.ok && check.shell.lacksUnicode && /\P{ASCII}/u.test(workspace ?? '')
  return isOutOfReach ? { ok: false, reason: cannotSpellWorkspace(check.shell) } : check
}

/** That BusyBox, unless it has failed in this mode. A refusal reads well after another sentence. */
export function sandboxedShell(scope: Scope, workspace: string | undefined, mode: string): ShellCheck {
  const check = findBusybox(scope, workspace)
  if (!check.ok) return check.reason.code === 'no-busybox' ? { ok: false, reason: installBusybox } : check
  const cause = scope.get(StartFailures).causeOf(check.shell, mode)
  return cause === undefined ? check : { ok: false, reason: notInSandbox(check.shell, cause) }
}

export function sandboxed(shell: Shell): Reason {
  return {
    code: 'sandboxed',
    en: `Commands run in ${describeShell(shell)}, inside DSH's sandbox and without approvals. PowerShell stays available.`,
    zh: `命令在 ${describeShell(shell)} 中运行，位于 DSH 的沙箱内，无需批准。PowerShell 仍然可用。`,
  }
}

export function asciiOnly(shell: Shell): Reason {
  return {
    code: 'both-kept',
    en: `Commands run in ${describeShell(shell)}. This build has no Unicode, so PowerShell stays for other names and arguments. The Unicode build: ${UNICODE_BUILD}`,
    zh: `命令在 ${describeShell(shell)} 中运行。此版本不支持 Unicode，中文文件名和参数仍由 PowerShell 处理。Unicode 版本：${UNICODE_BUILD}`,
  }
}

const installBusybox: Reason = {
  code: 'no-busybox',
  en: `With BusyBox, new conversations get a POSIX shell inside the sandbox. It is installed by: ${INSTALL_BUSYBOX}`,
  zh: `安装 BusyBox 后，新会话即可在沙箱内使用 POSIX shell。安装命令：${INSTALL_BUSYBOX}`,
}

function cannotSpellWorkspace(shell: Shell): Reason {
  return {
    code: 'no-unicode',
    en: `${describeShell(shell)} has no Unicode, and cannot enter a workspace whose path is not ASCII. Set busyboxPath to the Unicode build: ${UNICODE_BUILD}`,
    zh: `${describeShell(shell)} 不支持 Unicode，无法进入路径含有中文等字符的工作区。请把 busyboxPath 设为 Unicode 版本：${UNICODE_BUILD}`,
  }
}
