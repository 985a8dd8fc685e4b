// From a full path, of a shell or of something that stands for one, to the program to start. Reads files only.
import type { Machine } from '../../base/machine.ts'
import type { Reason } from '../../shared/reason.ts'
import type { ShellCheck } from '../../shared/shell.ts'
import type { Language } from '../../shell/kinds/language.ts'
import {
  gitWithoutBash,
  misnamed,
  noRuntime,
  noShellInFolder,
  notExecutable,
  notFound,
  notThatShell,
  wslLauncher,
} from './reasons.ts'
import { bashFilesMeantBy, describeBash, programsUnder, shimTarget, startsWsl } from './windows-layout.ts'

/** In the manifest of a Windows program that takes names and arguments as UTF-8. */
const UTF8_MANIFEST = 'UTF-8</activeCodePage>'

export interface Search {
  machine: Machine
  language: Language
  /** Whether this very file is a compiled program with that text in it. */
  holds(path: string, text: string): boolean
}

/** A link that works is kept: Scoop's and Homebrew's outlive an upgrade, and their targets do not. */
export function locateShell(path: string, search: Search): ShellCheck {
  const { machine, language } = search
  if (!machine.isWindows) return locateNative(path, search)
  if (!language.onWindows) return refuse(notThatShell(path, language))
  if (language.onWindows === 'alone') return locateAlone(shimTarget(path, machine.files) ?? path, search)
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
  if (!search.holds(path, language.signature)) return refuse(notThatShell(path, language))
  if (!info.isExecutable) return refuse(notExecutable(path))
  // Under the name sh, bash and zsh change their language.
  const isMisnamed = (file: string): boolean => language.fileName?.test(machine.path.basename(file)) === false
  const program = path.endsWith('/sh') || isMisnamed(path) ? (machine.files.realPath(path) ?? path) : path
  if (isMisnamed(program)) return refuse(misnamed(path, language))
  return { ok: true, shell: { kind: language.name, path: program, root: '/' } }
}

function locateAlone(path: string, search: Search): ShellCheck {
  const { machine, language } = search
  const info = machine.files.stat(path)
  if (!info) return machine.files.stat(`${path}.exe`) ? locateAlone(`${path}.exe`, search) : refuse(notFound(path))
  if (info.isDirectory) {
    const checks = programsUnder(path, language.name, machine.files).map((file) => locateAlone(file, search))
    const usable = checks.filter((check) => check.ok)
    return usable.find(({ shell }) => !shell.lacksUnicode) ?? usable[0] ?? refuse(noShellInFolder(path, language))
  }
  if (!search.holds(path, language.signature)) return refuse(notThatShell(path, language))
  if (language.fileName?.test(machine.path.basename(path)) === false) return refuse(misnamed(path, language))
  const program = inTrueCase(path, machine)
  const shell = { kind: language.name, path: program, root: machine.path.parse(program).root }
  return { ok: true, shell: search.holds(path, UTF8_MANIFEST) ? shell : { ...shell, lacksUnicode: true } }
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
  const file = bashFilesMeantBy(path, info.isDirectory).find((each) => search.holds(each, language.signature))
  if (!file && info.isDirectory) return refuse(noShellInFolder(path, language))
  if (!file) return refuse(/\\git\.exe$/i.test(path) ? gitWithoutBash(path) : notThatShell(path, language))
  const shell = describeBash(inTrueCase(file, search.machine), files)
  return shell ? { ok: true, shell } : refuse(noRuntime(file))
}

function inTrueCase(file: string, { files }: Machine): string {
  const real = files.realPath(file)
  return real?.toLowerCase() === file.toLowerCase() ? real : file
}

function refuse(reason: Reason): ShellCheck {
  return { ok: false, reason }
}
