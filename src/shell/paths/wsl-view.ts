import type { Shell } from '../../shared/shell.ts'
import type { PathView, ShellAnswer } from './path-view.ts'
import { fromDriveForm, joinPosix, joinWindows, toDriveForm } from './spelling.ts'

/** Prints the home folder, the distribution's name, and where drive C: is, which wsl.conf can change. */
export const WSL_QUESTION = 'echo ~; echo $WSL_DISTRO_NAME; wslpath -u C:/ 2>/dev/null; true'

const USUAL_DRIVE_PREFIX = '/mnt'
const SHARE = /^\\\\(?:wsl\.localhost|wsl\$)\\([^\\]+)\\?(.*)$/is

export class WslView implements PathView {
  constructor(
    private readonly shell: Shell,
    private readonly answer: ShellAnswer,
  ) {}

  async home(): Promise<string> {
    return (await this.answer())[0] ?? ''
  }

  async toWindows(path: string): Promise<string> {
    const onDrive = fromDriveForm(await this.drivePrefix(), path)
    return onDrive ?? joinWindows(`\\\\wsl.localhost\\${await this.distribution()}\\`, path.slice(1))
  }

  async toPosix(path: string): Promise<string> {
    const onDrive = toDriveForm(await this.drivePrefix(), path)
    if (onDrive) return onDrive
    const [, distribution, remainder = ''] = SHARE.exec(path) ?? []
    if (distribution && distribution.toLowerCase() === (await this.distribution()).toLowerCase())
      return joinPosix('/', remainder)
    throw new Error(`${path} is on neither a drive nor this WSL distribution, so WSL cannot reach it`)
  }

  private async drivePrefix(): Promise<string> {
    const driveC = (await this.answer().catch(() => []))[2] ?? ''
    return /^(.*\/)c\/?$/.exec(driveC)?.[1] ?? USUAL_DRIVE_PREFIX
  }

  private async distribution(): Promise<string> {
    const name = this.shell.distribution ?? (await this.answer())[1]
    if (!name) throw new Error('WSL did not tell the name of its default distribution; set wslDistribution')
    return name
  }
}
