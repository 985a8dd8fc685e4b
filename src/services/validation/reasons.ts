import { HOW_TO_INSTALL } from '../../shared/busybox.ts'
import type { Reason } from '../../shared/reason.ts'
import type { Language } from '../../shell/kinds/language.ts'

export const MAX_PATH_LENGTH = 4096
export const UNSUPPORTED_BUILD = 'unsupported-build'

export const emptyPath: Reason = { code: 'empty-path', en: 'No path was given.', zh: '没有填写路径。' }

export const pathTooLong: Reason = {
  code: 'path-too-long',
  en: `The path is longer than ${MAX_PATH_LENGTH} characters.`,
  zh: `路径超过 ${MAX_PATH_LENGTH} 个字符。`,
}

export function controlCharacter(text: string): Reason {
  const shown = JSON.stringify(text)
  return {
    code: 'control-character',
    en: `${shown} holds a line break or another control character. In YAML, put a path with backslashes in single quotes.`,
    zh: `${shown} 含有换行或其他控制字符。在 YAML 中，带反斜杠的路径请用单引号。`,
  }
}

export function notFullPath(path: string, example: string): Reason {
  return {
    code: 'relative-path',
    en: `"${path}" is not a full path, such as ${example}.`,
    zh: `"${path}" 不是完整路径，完整路径形如 ${example}。`,
  }
}

export function notFound(path: string): Reason {
  return { code: 'not-found', en: `${path} does not exist.`, zh: `${path} 不存在。` }
}

export function wslLauncher(path: string): Reason {
  return {
    code: 'wsl-launcher',
    en: `${path} starts WSL, and is not Git Bash. To use WSL, choose the shell "wsl".`,
    zh: `${path} 启动的是 WSL，不是 Git Bash。如需使用 WSL，请把 shell 选为 "wsl"。`,
  }
}

export function noShellInFolder(folder: string, { name }: Language): Reason {
  return {
    code: 'no-shell-in-folder',
    en: `The folder ${folder} holds no ${name}.`,
    zh: `文件夹 ${folder} 中没有 ${name}。`,
  }
}

export function gitWithoutBash(git: string): Reason {
  return {
    code: 'git-without-bash',
    en: `${git} is not in a Git install that has GNU bash.`,
    zh: `${git} 所在的 Git 安装目录中没有 GNU bash。`,
  }
}

export function notThatShell(path: string, { name, title }: Language): Reason {
  return { code: `not-${name}`, en: `${path} is not ${title}.`, zh: `${path} 不是 ${title}。` }
}

export function misnamed(path: string, { name, title }: Language): Reason {
  return {
    code: 'misnamed',
    en: `${path} is ${title}, but works as a shell only under a file name that begins with "${name}".`,
    zh: `${path} 是 ${title}，但文件名必须以 "${name}" 开头才能用作 shell。`,
  }
}

export function oldBuild(path: string, version: string, oldest: string): Reason {
  return {
    code: UNSUPPORTED_BUILD,
    en: `${path} is BusyBox ${version}. Builds before ${oldest} lose output and Chinese file names. ${HOW_TO_INSTALL.en}`,
    zh: `${path} 是 BusyBox ${version}，早于 ${oldest} 的版本会丢失输出和中文文件名。${HOW_TO_INSTALL.zh}`,
  }
}

export function codePageBuild(path: string): Reason {
  return {
    code: UNSUPPORTED_BUILD,
    en: `${path} is a BusyBox without Unicode, and garbles Chinese names and arguments. ${HOW_TO_INSTALL.en}`,
    zh: `${path} 是不支持 Unicode 的 BusyBox，中文文件名和参数会变成乱码。${HOW_TO_INSTALL.zh}`,
  }
}

export function notExecutable(path: string): Reason {
  return { code: 'not-executable', en: `${path} is not executable.`, zh: `${path} 没有执行权限。` }
}

export function noRuntime(path: string): Reason {
  return {
    code: 'no-runtime',
    en: `${path} has neither msys-2.0.dll nor cygwin1.dll beside it. Use the bash inside a Git, MSYS2 or Cygwin install.`,
    zh: `${path} 旁边没有 msys-2.0.dll 或 cygwin1.dll。请使用 Git、MSYS2 或 Cygwin 安装目录中的 bash。`,
  }
}

export function anotherShellNow(path: string): Reason {
  return {
    code: 'shell-changed',
    en: `${path} is no longer the shell that was chosen.`,
    zh: `${path} 已不是当初选择的 shell。`,
  }
}

export function untrusted(program: string, folder: string): Reason {
  return {
    code: 'untrusted-folder',
    en: `${program} is passed over, because an agent's commands may write to ${folder}. If you trust that install, name it in bashPath or busyboxPath.`,
    zh: `已跳过 ${program}，因为智能体的命令可能写入 ${folder}。如果你信任它，请把它填入 bashPath 或 busyboxPath。`,
  }
}

export function changedByAgent(program: string, folder: string): Reason {
  return {
    code: 'shell-changed',
    en: `${program} has changed, and an agent's commands may write to ${folder}. If you updated it yourself, restart DSH.`,
    zh: `${program} 已被改动，而智能体的命令可能写入 ${folder}。如果是你自己更新的，请重启 DSH。`,
  }
}
