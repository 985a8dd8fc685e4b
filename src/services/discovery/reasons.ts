import { HOW_TO_INSTALL } from '../../shared/busybox.ts'
import type { Reason } from '../../shared/reason.ts'

const GIT_DOWNLOAD = 'https://git-scm.com/download/win'

export function noBash(isWindows: boolean): Reason {
  return {
    code: 'no-bash',
    en: isWindows
      ? `No Git Bash was found. Install Git for Windows (winget install Git.Git, or ${GIT_DOWNLOAD}), or set bashPath.`
      : 'No bash was found on PATH. Install bash with your package manager, or set bashPath.',
    zh: isWindows
      ? `未找到 Git Bash。请安装 Git for Windows（winget install Git.Git，或 ${GIT_DOWNLOAD}），或设置 bashPath。`
      : 'PATH 中没有 bash。请用包管理器安装 bash，或设置 bashPath。',
  }
}

export const noZsh: Reason = {
  code: 'no-zsh',
  en: 'No zsh was found on PATH. Install zsh with your package manager.',
  zh: 'PATH 中没有 zsh。请用包管理器安装 zsh。',
}

export function noBusybox(isWindows: boolean): Reason {
  return {
    code: 'no-busybox',
    en: isWindows
      ? `No BusyBox was found. ${HOW_TO_INSTALL.en}`
      : 'No BusyBox was found on PATH. Install busybox with your package manager, or set busyboxPath.',
    zh: isWindows
      ? `未找到 BusyBox。${HOW_TO_INSTALL.zh}`
      : 'PATH 中没有 BusyBox。请用包管理器安装 busybox，或设置 busyboxPath。',
  }
}

export function wrongPathSet(setting: string, name: string, cause: Reason): Reason {
  return {
    code: cause.code,
    en: `${setting} is set, but cannot be used: ${cause.en} Correct it, or clear it to have ${name} discovered.`,
    zh: `已设置 ${setting}，但无法使用：${cause.zh}请改正，或清空后自动查找 ${name}。`,
  }
}

export const noDistribution: Reason = {
  code: 'no-distribution',
  en: 'WSL has no Linux distribution installed. Run "wsl --install" in a terminal.',
  zh: 'WSL 中没有安装任何 Linux 发行版。请在终端中运行 "wsl --install"。',
}

export function unknownDistribution(name: string, installed: string[]): Reason {
  return {
    code: 'unknown-distribution',
    en: `WSL has no distribution named "${name}". Installed: ${installed.join(', ')}.`,
    zh: `WSL 中没有名为 "${name}" 的发行版。已安装：${installed.join('、')}。`,
  }
}
