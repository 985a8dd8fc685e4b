import { posix, win32 } from 'node:path'
import { inject, injectable } from 'tsyringe'
import type { Shell } from '../../shared/shell.ts'
import { ShellProbe } from '../health/shell-probe.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import type { Clock } from '../system/clock.ts'
import type { FileSystem } from '../system/file-system.ts'
import { isFullPath } from '../system/full-path.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'
import { CYGWIN_QUESTION, CygwinView } from './cygwin-view.ts'
import { readMountTable } from './mount-table.ts'
import type { PathView } from './path-view.ts'
import { ShellAnswer } from './shell-answer.ts'
import { WSL_QUESTION, WslView } from './wsl-view.ts'

const HOME_SIGN = /^~(?=$|[\\/])/
const LONG_PATH_PREFIX = /^\\\\\?\\(UNC\\)?/i

/** Both directions reject, with a sentence for the model, where the other side has no such path. */
@injectable()
export class PathService {
  private readonly views = new Map<string, PathView>()

  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
    @inject(Tokens.clock) private readonly clock: Clock,
    @inject(ShellProbe) private readonly probe: ShellProbe,
  ) {}

  /** The file that the shell means by `path`, as the operating system spells it. A relative path stays relative. */
  async toHost(shell: Shell, path: string): Promise<string> {
    const view = this.viewOf(shell)
    if (!view) return path
    const isInHome = HOME_SIGN.test(path)
    const absolute = isInHome ? `${(await view.home()).replace(/[\\/]$/, '')}${path.slice(1)}` || '/' : path
    if (isFullPath(absolute, this.machine)) return isInHome || path.startsWith('/') ? win32.normalize(absolute) : path
    return absolute.startsWith('/') ? view.toWindows(posix.normalize(absolute.replaceAll('\\', '/'))) : path
  }

  /** An absolute path of the operating system, as the shell spells it. */
  async toShell(shell: Shell, path: string): Promise<string> {
    const view = this.viewOf(shell)
    if (!view || !isFullPath(path, this.machine)) return path
    return view.toPosix(win32.normalize(path).replace(LONG_PATH_PREFIX, (_prefix, unc?: string) => (unc ? '\\\\' : '')))
  }

  private viewOf(shell: Shell): PathView | undefined {
    if (SHELL_KINDS[shell.kind].runtime === 'native') return undefined
    const key = `${shell.path}\n${shell.distribution ?? ''}`
    const view = this.views.get(key) ?? this.createView(shell)
    this.views.set(key, view)
    return view
  }

  private createView(shell: Shell): PathView {
    const answerTo = (question: string): ShellAnswer =>
      new ShellAnswer(() => this.probe.ask(shell, question), this.clock)
    if (shell.kind === 'wsl') return new WslView(shell, answerTo(WSL_QUESTION))
    const fstab = ['fstab', `fstab.d\\${this.machine.variable('USERNAME') ?? ''}`]
      .map((file) => this.files.read(win32.join(shell.root, 'etc', file))?.toString() ?? '')
      .join('\n')
    return new CygwinView(shell, readMountTable(shell, fstab), this.machine, this.files, answerTo(CYGWIN_QUESTION))
  }
}
