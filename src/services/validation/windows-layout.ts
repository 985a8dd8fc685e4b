// How Git for Windows, MSYS2, Cygwin and Scoop lay out their files.
import { win32 } from 'node:path'
import type { FileSystem } from '../../base/file-system.ts'
import type { Shell } from '../../shared/shell.ts'

const TOOLCHAIN = '(?:usr|mingw32|mingw64|ucrt64|clang64|clangarm64)'
const PROGRAM_FOLDER = new RegExp(`\\\\(?:cmd|bin|${TOOLCHAIN}(?:\\\\bin|\\\\lib(?:exec)?\\\\git-core)?)$`, 'i')
/** The programs of an install that people take for its bash. */
const LAUNCHER = /^(?:bash|sh|git|git-bash|git-cmd|mintty|msys2|msys2_shell|cygwin|mingw\d\d|ucrt64|clang\w+)\.\w{3}$/i
const WSL_LAUNCHER = /\\(?:(?:system32|sysnative|syswow64)\\bash|windowsapps\\(?:[^\\]+\\)?bash|wsl)(?:\.exe)?$/i

/** MinGit has only `sh.exe`. Cygwin's bash is in `bin`, where Git keeps a launcher. */
const BASH_FILES = ['usr\\bin\\bash.exe', 'usr\\bin\\sh.exe', 'bin\\bash.exe']
const SIGNS_OF_GIT = ['bin\\bash.exe', 'cmd\\git.exe', 'git-bash.exe']

export function startsWsl(path: string): boolean {
  return WSL_LAUNCHER.test(path)
}

/** Where the bash could be that a person means by this folder or file, best first. */
export function bashFilesMeantBy(path: string, isFolder: boolean): string[] {
  if (isFolder) return [...bashFilesIn(path), ...bashFilesIn(installRoot(path))]
  return LAUNCHER.test(win32.basename(path)) ? [...bashFilesIn(installRoot(win32.dirname(path))), path] : [path]
}

/** The install that has this folder as one of its program folders, or else the folder itself. */
function installRoot(folder: string): string {
  return win32.resolve(`${win32.resolve(folder).replace(PROGRAM_FOLDER, '')}\\`)
}

function bashFilesIn(root: string): string[] {
  return BASH_FILES.map((file) => win32.join(root, file))
}

/** The programs in a folder, or in its `bin`, whose names begin with `name`. */
export function programsUnder(folder: string, name: string, files: FileSystem): string[] {
  return [folder, win32.join(folder, 'bin')].flatMap((each) =>
    (files.list(each) ?? [])
      .filter((file) => file.toLowerCase().startsWith(name) && /\.exe$/i.test(file))
      .map((file) => win32.join(each, file)),
  )
}

/** Scoop puts a small starter on PATH, and names the real program in a file beside it. */
export function shimTarget(path: string, files: FileSystem): string | undefined {
  const shim = files.read(path.replace(/(?:\.exe)?$/i, '.shim'))?.toString()
  const target = shim && /^\s*path\s*=\s*"?(.+?)"?\s*$/m.exec(shim)?.[1]
  return target && win32.isAbsolute(target) ? win32.resolve(target) : undefined
}

/** The runtime library beside a bash says what it is. */
export function describeBash(path: string, files: FileSystem): Shell | undefined {
  const folder = win32.dirname(path)
  const has = (...parts: string[]): boolean => files.stat(win32.join(...parts)) !== undefined
  if (has(folder, 'msys-2.0.dll')) {
    const root = win32.resolve(folder, '..', '..')
    return { kind: SIGNS_OF_GIT.some((sign) => has(root, sign)) ? 'git-bash' : 'msys2', path, root }
  }
  return has(folder, 'cygwin1.dll') ? { kind: 'cygwin', path, root: win32.dirname(folder) } : undefined
}
