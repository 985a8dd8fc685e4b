import { posix, win32 } from 'node:path'
import { inject, perPlugin } from '../../base/injection.ts'
import { isFullPath, Machine } from '../../base/machine.ts'
import type { Shell } from '../../shared/shell.ts'
import { kindOf } from '../kinds/kinds.ts'
import { ShellProbe } from '../shell-probe.ts'
import type { PathView, ShellAnswer, TempFolder } from './path-view.ts'

const RETRY_AFTER_MS = 30_000
const HOME_SIGN = /^~(?=$|[\\/])/
const LONG_PATH_PREFIX = /^\\\\\?\\(UNC\\)?/i

/** Both directions reject, with a sentence for the model, where the other side has no such path. */
@perPlugin
export class PathService {
  private readonly views = new Map<string, PathView | undefined>()

  constructor(
    @inject(Machine) readonly machine: Machine,
    @inject(ShellProbe) private readonly probe: ShellProbe,
  ) {}

  /** The file that the shell means by `path`, as the operating system spells it. A relative path stays relative. */
  async toHost(shell: Shell, path: string, temp?: TempFolder): Promise<string> {
    const view = this.viewOf(shell)
    if (!view) return path
    const isInHome = HOME_SIGN.test(path)
    const absolute = isInHome ? `${(await view.home()).replace(/[\\/]$/, '')}${path.slice(1)}` || '/' : path
    if (isFullPath(absolute, this.machine)) return isInHome || path.startsWith('/') ? win32.normalize(absolute) : path
    return absolute.startsWith('/') ? view.toWindows(posix.normalize(absolute.replaceAll('\\', '/')), temp) : path
  }

  /** An absolute path of the operating system, as the shell spells it. */
  async toShell(shell: Shell, path: string): Promise<string> {
    const view = this.viewOf(shell)
    if (!view || !isFullPath(path, this.machine)) return path
    return view.toPosix(win32.normalize(path).replace(LONG_PATH_PREFIX, (_prefix, unc?: string) => (unc ? '\\\\' : '')))
  }

  private viewOf(shell: Shell): PathView | undefined {
    const key = `${shell.path}\n${shell.distribution ?? ''}`
    if (!this.views.has(key))
      this.views.set(
        key,
        kindOf(shell).pathView?.(shell, this.machine, (question) => this.answerTo(shell, question)),
      )
    return this.views.get(key)
  }

  /** The shell is asked at first need, and again only if it failed. */
  private answerTo(shell: Shell, question: string): ShellAnswer {
    const { clock } = this.machine
    let answer: Promise<string[]> | undefined
    let retryAt = Infinity
    const ask = async (): Promise<string[]> => {
      retryAt = Infinity
      const reply = await this.probe.ask(shell, question)
      if (reply.ok) return reply.lines
      retryAt = clock.now() + RETRY_AFTER_MS
      throw new Error(reply.reason.en)
    }
    return () => (answer = answer && clock.now() < retryAt ? answer : ask())
  }
}
