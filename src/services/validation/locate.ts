// From a full path, of a shell or of something that stands for one, to the program to start. Reads files only.
import type { Machine } from '../../base/machine.ts'
import type { Reason } from '../../shared/reason.ts'
import type { ShellCheck } from '../../shared/shell.ts'
import type { Language } from '../kinds/language.ts'
import {
  gitWithoutBash,
  noRuntime,
  noShellInFolder,
  notExecutable,
  notFound,
  notThatShell,
  wslLauncher,
} from './reasons.ts'
import { bashFilesMeantBy, describeBash, shimTarget, startsWsl } from './windows-layout.ts'

export interface Search {
  machine: Machine
  language: Language
  /** Whether this very file is a shell of that language. */
  isShell(path: string): boolean
}

/** A link that works is kept: Scoop's and Homebrew's outlive an upgrade, and their targets do not. */
export function locateShell(path: string, search: Search): ShellCheck {
  const { machine, language } = search
  if (!machine.isWindows) return locateNative(path, search)
  if (!language.hasWindowsInstalls) return refuse(notThatShell(path, language))
  const direct = locateInInstall(path, search)
  if (direct.ok || direct.reason.code === 'wsl-launcher') return direct
  const target = shimTarget(path, machine.files) ?? machine.files.realPath(path)
  return target && target.toLowerCase() !== path.toLowerCase() ? locateInInstall(target, search) : direct
}

function locateNative(path: string, search: Search): ShellCheck {
  const { machine, language } = search
  const info = machine.files.stat(path)
  if (!info) return refuse(notFound(path))
  if (info.isDirectory) {
    const inside = [language.name, `bin/${language.name}`].map((file) => machine.path.join(path, file))
    const file = inside.find((each) => machine.files.stat(each)?.isDirectory === false)
    return file ? locateNative(file, search) : refuse(noShellInFolder(path, language))
  }
  if (!search.isShell(path)) return refuse(notThatShell(path, language))
  if (!info.isExecutable) return refuse(notExecutable(path))
  // Under the name sh, both shells change their language.
  const program = path.endsWith('/sh') ? (machine.files.realPath(path) ?? path) : path
  return { ok: true, shell: { kind: language.name, path: program, root: '/' } }
}

function locateInInstall(path: string, search: Search): ShellCheck {
  const {
    machine: { files },
    language,
  } = search
  // Before the file is looked for, because the alias in WindowsApps cannot be opened.
  if (startsWsl(path)) return refuse(wslLauncher(path))
  const info = files.stat(path)
  if (!info) return files.stat(`${path}.exe`) ? locateInInstall(`${path}.exe`, search) : refuse(notFound(path))
  const file = bashFilesMeantBy(path, info.isDirectory).find(search.isShell)
  if (!file && info.isDirectory) return refuse(noShellInFolder(path, language))
  if (!file) return refuse(/\\git\.exe$/i.test(path) ? gitWithoutBash(path) : notThatShell(path, language))
  const real = files.realPath(file)
  const inTrueCase = real?.toLowerCase() === file.toLowerCase() ? real : file
  const shell = describeBash(inTrueCase, files)
  return shell ? { ok: true, shell } : refuse(noRuntime(file))
}

function refuse(reason: Reason): ShellCheck {
  return { ok: false, reason }
}
