// From a full path, of a shell or of something that stands for one, to the program to start. Reads files only.
import type { Machine } from '../../base/machine.ts'
import type { Reason } from '../../shared/reason.ts'
import type { ShellCheck } from '../../shared/shell.ts'
import type { Language } from '../../shell/kinds/language.ts'
import {
  codePageBuild,
  gitWithoutBash,
  misnamed,
  noRuntime,
  noShellInFolder,
  notExecutable,
  notFound,
  notThatShell,
  oldBuild,
  wslLauncher,
} from './reasons.ts'
import { bashFilesMeantBy, describeBash, programsUnder, shimTarget, startsWsl } from './windows-layout.ts'

/** In the manifest of a Windows program that takes names and arguments as UTF-8. */
const UTF8_MANIFEST = 'UTF-8</activeCodePage>'
/** Before it, BusyBox for Windows loses the output of background jobs, and ends a listing at a long Chinese name. */
const OLDEST_BUSYBOX = '1.39'

export interface Search {
  machine: Machine
  language: Language
  /** The few characters that follow that text, if this very file is a compiled program that holds it. */
  textAfter(path: string, text: string): string | undefined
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
  if (!isThatShell(path, search)) return refuse(notThatShell(path, language))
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
    return checks.find((check) => check.ok) ?? checks[0] ?? refuse(noShellInFolder(path, language))
  }
  if (!isThatShell(path, search)) return refuse(notThatShell(path, language))
  if (language.fileName?.test(machine.path.basename(path)) === false) return refuse(misnamed(path, language))
  const version = /^\d+\.\d+/.exec(search.textAfter(path, language.signature) ?? '')?.[0] ?? '0'
  if (version.localeCompare(OLDEST_BUSYBOX, 'en', { numeric: true }) < 0)
    return refuse(oldBuild(path, version, OLDEST_BUSYBOX))
  if (search.textAfter(path, UTF8_MANIFEST) === undefined) return refuse(codePageBuild(path))
  const program = inTrueCase(path, machine)
  return { ok: true, shell: { kind: language.name, path: program, root: machine.path.parse(program).root } }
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
  const file = bashFilesMeantBy(path, info.isDirectory).find((each) => isThatShell(each, search))
  if (!file && info.isDirectory) return refuse(noShellInFolder(path, language))
  if (!file) return refuse(/\\git\.exe$/i.test(path) ? gitWithoutBash(path) : notThatShell(path, language))
  const shell = describeBash(inTrueCase(file, search.machine), files)
  return shell ? { ok: true, shell } : refuse(noRuntime(file))
}

function isThatShell(path: string, { textAfter, language }: Search): boolean {
  return textAfter(path, language.signature) !== undefined
}

function inTrueCase(file: string, { files }: Machine): string {
  const real = files.realPath(file)
  return real?.toLowerCase() === file.toLowerCase() ? real : file
}

function refuse(reason: Reason): ShellCheck {
  return { ok: false, reason }
}
