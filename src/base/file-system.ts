import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'

export interface FileInfo {
  isDirectory: boolean
  isExecutable: boolean
  /** Changes when the file is rewritten, or when a folder is replaced by another of the same name. */
  identity: string
}

/** Looks at shells and folders. A path that is missing or unreadable gives `undefined`, never an error. */
export interface FileSystem {
  stat(path: string): FileInfo | undefined
  realPath(path: string): string | undefined
  list(path: string): string[] | undefined
  read(path: string): Buffer | undefined
  /** Whether the file is machine code, and not a script. A fake without this has only machine code. */
  isCompiled?(path: string): boolean
}

/** Several times the largest shell. Reads block DSH, and a person can name any file. */
const MAX_READ_BYTES = 32 * 1024 * 1024

/** How ELF, Windows and Mach-O programs begin, in hex. */
const COMPILED = /^(?:7f454c46|4d5a|c[ef]faedfe|cafebabe)/

export const systemFileSystem: FileSystem = {
  stat: (path) => orUndefined(() => describe(path)),
  realPath: (path) => orUndefined(() => realpathSync.native(path)),
  list: (path) => orUndefined(() => readdirSync(path)),
  read: (path) => orUndefined(() => readSmallFile(path)),
  isCompiled: (path) => COMPILED.test(orUndefined(() => readSmallFile(path))?.toString('hex', 0, 4) ?? ''),
}

function describe(path: string): FileInfo | undefined {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return undefined
  const isDirectory = stats.isDirectory()
  return {
    isDirectory,
    isExecutable: process.platform === 'win32' || (stats.mode & 0o111) !== 0,
    // A writer can set a file's modification time back, but not its change time.
    identity: `${stats.dev}:${stats.ino}:${isDirectory ? stats.birthtimeMs : `${stats.size}:${stats.ctimeMs}`}`,
  }
}

/** A pipe or a device might never end. */
function readSmallFile(path: string): Buffer | undefined {
  const stats = statSync(path)
  return stats.isFile() && stats.size <= MAX_READ_BYTES ? readFileSync(path) : undefined
}

function orUndefined<Value>(look: () => Value): Value | undefined {
  try {
    return look()
  } catch {
    return undefined
  }
}
