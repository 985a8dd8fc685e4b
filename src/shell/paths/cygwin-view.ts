import { win32 } from 'node:path'
import type { Machine } from '../../base/machine.ts'
import type { Shell } from '../../shared/shell.ts'
import { readMountTable, type MountTable } from './mount-table.ts'
import type { PathView, ShellAnswer } from './path-view.ts'
import {
  fromDriveForm,
  joinPosix,
  joinWindows,
  remainderAfter,
  toDriveForm,
  windowsRemainderAfter,
} from './spelling.ts'

/** Prints the home folder, then the Windows folder behind /tmp. Only MSYS2's bash has `pwd -W`, and MinGit lacks cygpath. */
export const CYGWIN_QUESTION = 'echo ~; cd /tmp && { pwd -W 2>/dev/null || cygpath -w /tmp; }; true'

/** `/cygdrive` is accepted under any prefix, since models write it under Git Bash too. */
const OTHER_DRIVE_PREFIXES = ['/cygdrive', '/proc/cygdrive']
const VIRTUAL = /^\/(?:proc|dev(?!\/(?:shm|mqueue)(?:\/|$)))(?:\/|$)/

/** Git Bash, MSYS2 and Cygwin. */
export class CygwinView implements PathView {
  private readonly table: MountTable

  /** `homeOf` is for an install whose launcher sets the home folder. */
  constructor(
    private readonly shell: Shell,
    private readonly machine: Machine,
    private readonly answer: ShellAnswer,
    builtInMounts: Record<string, string>,
    private readonly homeOf = (machine: Machine): string | undefined => machine.variable('HOME'),
  ) {
    const fstab = ['fstab', `fstab.d\\${machine.variable('USERNAME') ?? ''}`]
      .map((file) => machine.files.read(win32.join(shell.root, 'etc', file))?.toString() ?? '')
      .join('\n')
    this.table = readMountTable(shell.root, builtInMounts, fstab)
  }

  async home(): Promise<string> {
    return this.homeOf(this.machine) ?? (await this.answer())[0] ?? ''
  }

  async toWindows(path: string): Promise<string> {
    for (const { point, folder } of this.table.mounts) {
      const remainder = remainderAfter(point, path)
      if (remainder !== undefined) return joinWindows(folder ?? (await this.userTemp(point)), remainder)
    }
    const prefixes = [this.table.drivePrefix, ...OTHER_DRIVE_PREFIXES]
    const onDrive = prefixes.map((prefix) => fromDriveForm(prefix, path)).find(Boolean)
    if (!onDrive && VIRTUAL.test(path)) throw new Error(`${path} exists only inside bash, and has no Windows path`)
    return onDrive ?? joinWindows(this.shell.root, path.slice(1))
  }

  async toPosix(path: string): Promise<string> {
    const fixed = this.table.mounts.flatMap(({ point, folder }) => (folder ? [{ point, folder }] : []))
    const spellings = [{ point: '/', folder: this.shell.root }, ...fixed]
      .sort((a, b) => b.folder.length - a.folder.length)
      .flatMap(({ point, folder }) => {
        const remainder = windowsRemainderAfter(folder, path)
        return remainder === undefined ? [] : [joinPosix(point, remainder)]
      })
    const onDrive = [this.table.drivePrefix, '/proc/cygdrive'].flatMap((prefix) => toDriveForm(prefix, path) ?? [])
    // Another mount may cover a spelling, as /tmp covers the install's own tmp folder.
    for (const spelling of [...spellings, ...onDrive]) {
      const meant = await this.toWindows(spelling).catch(() => undefined)
      if (meant && win32.relative(meant, path) === '') return spelling
    }
    return joinPosix('//', path.slice(2))
  }

  private async userTemp(point: string): Promise<string> {
    const told = point === '/tmp' ? (await this.answer().catch(() => []))[1] : undefined
    return told || (this.machine.variable('TMP') ?? this.machine.temp)
  }
}
