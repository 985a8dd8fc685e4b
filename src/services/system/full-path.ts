import type { Machine } from './machine.ts'

/** Stricter than `isAbsolute`: on Windows, `\bin` still depends on the current drive. */
export function isFullPath(path: string, machine: Machine): boolean {
  return machine.isWindows ? /^(?:[a-z]:[\\/]|[\\/]{2}[^\\/]+[\\/]+[^\\/])/i.test(path) : path.startsWith('/')
}

/** The same text for every spelling of one path, short of links. It ends in a separator, so a folder's is a prefix. */
export function pathKey(path: string, machine: Machine): string {
  const key = machine.path.join(path, machine.path.sep)
  return machine.isWindows ? key.toLowerCase() : key
}
