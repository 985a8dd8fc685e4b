import { posix, win32 } from 'node:path'

export interface Mount {
  point: string
  /** Absent for `usertemp`, the temp folder of whichever process of this install started first. */
  folder?: string
}

export interface MountTable {
  /** What stands before a drive's letter. */
  drivePrefix: string
  /** Deepest first, without `/`. */
  mounts: Mount[]
}

/** The runtime's own mounts, overlaid with the lines of the install's fstab files. */
export function readMountTable(root: string, builtIn: Record<string, string>, fstab: string): MountTable {
  const folders = new Map<string, string | undefined>(
    Object.entries(builtIn).map(([point, folder]) => [point, win32.join(root, folder)]),
  )
  let drivePrefix = '/cygdrive'
  for (const line of fstab.split('\n')) {
    const [source = '', where = '', type] = line
      .trim()
      .split(/\s+/)
      .map((field) => field.replaceAll('\\040', ' '))
    if (source.startsWith('#') || !where.startsWith('/')) continue
    const point = posix.resolve(where)
    if (type === 'cygdrive') drivePrefix = point
    else if (type === 'usertemp') folders.set(point, undefined)
    else if (/^(?:[a-z]:|[\\/]{2})/i.test(source) && point !== '/') folders.set(point, win32.resolve(`${source}\\`))
  }
  const mounts = Array.from(folders, ([point, folder]) => ({ point, folder }))
  return { drivePrefix, mounts: mounts.sort((a, b) => b.point.length - a.point.length) }
}
