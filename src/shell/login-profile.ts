import { randomUUID } from 'node:crypto'
import stripAnsi from 'strip-ansi'
import { DiagnosticLog } from '../base/diagnostic-log.ts'
import { inject, perPlugin } from '../base/injection.ts'
import { isScrubbed, Machine } from '../base/machine.ts'
import { fill } from '../command/script.ts'
import { writableFolders } from '../host/permissions.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { isConfined, WORKSPACE_WRITE } from '../shared/modes.ts'
import { runInFreshShell } from './fresh-shell.ts'
import { GATE, type Gate } from './gate.ts'
import { kindOf } from './kinds/kinds.ts'
import { ShellLauncher, type Launch } from './launcher.ts'
import { Backlog } from './output/backlog.ts'
import { passedVariables } from './passed-variables.ts'
import type { ShellStart } from './plan.ts'

export const PROFILE_LIMIT_MS = 10_000
const MAX_CAPTURE_BYTES = 4 * 1024 * 1024
/** What any interactive shell says when it has no terminal. */
const NO_TERMINAL_NOISE = /terminal process group|no job control|^(logout|exit)$/

/** These describe the capturing shell, or would make a later one run code or change its options. */
const NOT_CARRIED =
  /^(_|PWD|OLDPWD|SHLVL|PS[0-4]|PROMPT.*|R?PS1|HISTFILE|TMOUT|BASH_.*|BASHOPTS|SHELLOPTS|POSIXLY_CORRECT|IFS|GIT_CONFIG_COUNT|E?UID|PPID)$/

type Variables = Record<string, string>

interface Capture {
  /** Absent if the profile kept the shell from finishing. */
  variables?: Variables
  /** What the profile printed. */
  banner: string
}

/** The login profile's exported variables, captured once for each shell and sandbox policy. */
@perPlugin
export class LoginProfile {
  private readonly captures = new Map<string, Promise<Variables>>()

  constructor(
    @inject(ShellLauncher) private readonly launcher: ShellLauncher,
    @inject(GATE) private readonly gate: Gate,
    @inject(Machine) private readonly machine: Machine,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  /** The profile runs under `rights`, and what it gives serves no others. After a cancel it goes on for the next call. */
  async launchFor(
    { shell, rights, loadProfile }: ShellStart,
    signal?: AbortSignal,
  ): Promise<{ launch: Launch; notes: string[] }> {
    const bare = { shell, rights, variables: {} }
    const launchWith = (variables: Variables): Launch => ({
      ...bare,
      variables,
      passed: passedVariables(this.machine.environment, this.settings.current.passEnv),
    })
    if (!loadProfile && !kindOf(shell).alwaysLoadsProfile) return { launch: launchWith({}), notes: [] }
    const key = JSON.stringify([
      shell,
      rights.policy?.mode,
      rights.policy?.workspaceRoot,
      writableFolders(rights.policy),
    ])
    let capture = this.captures.get(key)
    if (!capture) {
      const folder = this.folderOfPlantedCode(bare)
      if (folder)
        return {
          launch: launchWith({}),
          notes: [`the login profile was not loaded, because sandboxed commands could write to it in ${folder}`],
        }
      this.captures.set(key, (capture = this.capture(bare)))
    }
    const outcome = await new Promise<Variables | undefined>((resolve, reject) => {
      signal?.addEventListener('abort', () => reject(signal.reason))
      // The shell did not start, or the rights changed. The command itself meets that too, and the next call tries again.
      capture.then(resolve, () => resolve(void this.captures.delete(key)))
    })
    return { launch: launchWith(outcome ?? {}), notes: [] }
  }

  /** A profile that a confined command could have edited runs only with rights that such a command had too. */
  private folderOfPlantedCode({ shell, rights: { policy } }: Launch): string | undefined {
    const { machine } = this
    const homes = [machine.home, machine.variable('HOME'), machine.variable('ZDOTDIR')].filter(
      (home) => home !== undefined,
    )
    const files = homes.flatMap((home) =>
      kindOf(shell).language.profileFiles.map((name) => machine.path.join(home, name)),
    )
    const folder = this.gate.exposedFolderOf(files)
    const isNoWider =
      isConfined(policy) && (policy?.mode !== WORKSPACE_WRITE || writableFolders(policy).includes(folder ?? ''))
    return isNoWider ? undefined : folder
  }

  private async capture(launch: Launch): Promise<Variables> {
    const attempts = kindOf(launch.shell).needsInteractiveLogin ? [true, false] : [false]
    const deadline = this.machine.clock.now() + PROFILE_LIMIT_MS
    let fault = ''
    for (const isInteractive of attempts) {
      const limitMs = (deadline - this.machine.clock.now()) * (isInteractive ? 0.7 : 1)
      const { variables, banner } = await this.attempt(launch, isInteractive, limitMs)
      fault = worthLogging(banner)
      if (!variables) continue
      if (fault) this.report(launch, `The login profile printed: ${fault}`)
      return variables
    }
    this.report(
      launch,
      `The login profile exited, or took over ${PROFILE_LIMIT_MS / 1000} s, so commands run without its variables. ${fault}`,
    )
    return {}
  }

  private async attempt(launch: Launch, isInteractive: boolean, limitMs: number): Promise<Capture> {
    const separator = randomUUID()
    const { capture_login, print_exports } = kindOf(launch.shell).language.scripts
    const text = fill(capture_login, {
      SEPARATOR: separator,
      PROGRAM: launch.shell.path,
      LOGIN_OPTIONS: isInteractive ? ['-l', '-i', '+m'] : ['-l'],
      AFTER_LOGIN: `unset HISTFILE; ${fill(print_exports, { SEPARATOR: separator })}`,
    })
    const sinks = { stdout: new Backlog(MAX_CAPTURE_BYTES), stderr: new Backlog(MAX_CAPTURE_BYTES) }
    const stop = new AbortController()
    const cancelTimer = this.machine.clock.after(limitMs, () => stop.abort())
    await runInFreshShell(this.launcher, {
      launch,
      request: { variables: {}, prelude: '', text },
      sinks,
      signal: stop.signal,
      // A daemon that the profile starts, such as ssh-agent, is meant to stay.
      adopt: (process) => void process.exited.then(() => process.release()),
    }).finally(cancelTimer)
    const capture = readCapture(sinks.stdout.bytes().toString(), separator)
    return { ...capture, banner: `${sinks.stderr.bytes().toString()}\n${capture.banner}` }
  }

  private report({ shell }: Launch, message: string): void {
    this.log.warn('profile', message.trim(), { shell: shell.path })
  }
}

/** `stdout` holds the exported variables before and after a login, each part between two separators. */
export function readCapture(stdout: string, separator: string): Capture {
  const [, before = '', banner = '', after, farewell] = stdout.split(separator)
  if (after === undefined || farewell === undefined) return { banner }
  const unchanged = new Set(before.split('\0'))
  const entries = after
    .split('\0')
    .filter((entry) => !unchanged.has(entry))
    .map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)] as const)
    .filter(([name]) => !isScrubbed(name) && !NOT_CARRIED.test(name))
  return { variables: Object.fromEntries(entries), banner }
}

function worthLogging(printed: string): string {
  const lines = stripAnsi(printed).split(/[\r\n]+/)
  return lines
    .filter((line) => !NO_TERMINAL_NOISE.test(line) && !assignsSecret(line))
    .join('\n')
    .trim()
    .slice(0, 1000)
}

/** An error, or `set -x`, can quote a line of the profile. */
function assignsSecret(line: string): boolean {
  return line.match(/\w+(?==)/g)?.some(isScrubbed) ?? false
}
