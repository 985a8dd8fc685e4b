import { win32 } from 'node:path'
import type { Shell } from '../../shared/shell.ts'
import { gitBashHome } from '../shells/cygwin-family.ts'
import type { FileSystem } from '../system/file-system.ts'
import type { Machine } from '../system/machine.ts'
import type { MountTable } from './mount-table.ts'
import type { PathView } from './path-view.ts'
import type { ShellAnswer } from './shell-answer.ts'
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
  constructor(
    private readonly shell: Shell,
    private readonly table: MountTable,
    private readonly machine: Machine,
    private readonly files: FileSystem,
    private readonly answer: ShellAnswer,
  ) {}

  async home(): Promise<string> {
    if (this.shell.kind === 'git-bash') return gitBashHome(this.machine, this.files)
    return this.machine.variable('HOME') ?? (await this.answer.require())[0] ?? ''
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
    const told = point === '/tmp' ? (await this.answer.lines())?.[1] : undefined
    return told || (this.machine.variable('TMP') ?? this.machine.temp)
  }
}
