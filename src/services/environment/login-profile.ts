import { randomUUID } from 'node:crypto'
import stripAnsi from 'strip-ansi'
import { inject, injectable } from 'tsyringe'
import { DiagnosticLog } from '../diagnostics/diagnostic-log.ts'
import { Backlog } from '../output/backlog.ts'
import { FreshShells } from '../run/fresh-shells.ts'
import type { Launch } from '../run/shell-launcher.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import type { Clock } from '../system/clock.ts'
import { Tokens } from '../tokens.ts'
import { captureScript, readCapture, SECRET_NAME, type ProfileCapture } from './profile-script.ts'

export const PROFILE_LIMIT_MS = 10_000
const MAX_CAPTURE_BYTES = 4 * 1024 * 1024
/** What any interactive shell says when it has no terminal. */
const NO_TERMINAL_NOISE = /terminal process group|no job control|^(logout|exit)$/

type Variables = Record<string, string>

/** The login profile's exported variables, captured once for each shell and sandbox policy. */
@injectable()
export class LoginProfile {
  private readonly captures = new Map<string, Promise<Variables>>()

  constructor(
    @inject(FreshShells) private readonly shells: FreshShells,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  /** The profile runs under `launch`'s policy, and what it gives serves no other. Never rejects. */
  variables(launch: Launch): Promise<Variables> {
    const key = JSON.stringify([launch.shell, launch.policy?.mode, launch.policy?.workspaceRoot])
    const capture =
      this.captures.get(key) ??
      this.capture(launch).catch(() => {
        // The shell did not start, which the command itself will report. The next call tries again.
        this.captures.delete(key)
        return {}
      })
    this.captures.set(key, capture)
    return capture
  }

  private async capture(launch: Launch): Promise<Variables> {
    // nvm and conda set themselves up in files that only an interactive shell reads. Git Bash's profile reads those anyway.
    const attempts = SHELL_KINDS[launch.shell.kind].runtime === 'cygwin' ? [false] : [true, false]
    const deadline = this.clock.now() + PROFILE_LIMIT_MS
    let fault = ''
    for (const isInteractive of attempts) {
      const limitMs = (deadline - this.clock.now()) * (isInteractive ? 0.7 : 1)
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

  private async attempt(launch: Launch, isInteractive: boolean, limitMs: number): Promise<ProfileCapture> {
    const separator = randomUUID()
    const text = captureScript(SHELL_KINDS[launch.shell.kind].language, launch.shell.path, isInteractive, separator)
    const sinks = { stdout: new Backlog(MAX_CAPTURE_BYTES), stderr: new Backlog(MAX_CAPTURE_BYTES) }
    const stop = new AbortController()
    const cancelTimer = this.clock.after(limitMs, () => stop.abort())
    await this.shells
      .run({
        launch,
        request: { variables: {}, prelude: '', text },
        sinks,
        signal: stop.signal,
        // A daemon that the profile starts, such as ssh-agent, is meant to stay.
        adopt: (process) => void process.exited.then(() => process.release()),
      })
      .finally(cancelTimer)
    const capture = readCapture(sinks.stdout.bytes().toString(), separator)
    return { ...capture, banner: `${sinks.stderr.bytes().toString()}\n${capture.banner}` }
  }

  private report({ shell }: Launch, message: string): void {
    this.log.warn('profile', message.trim(), { shell: shell.path })
  }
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
  return line.match(/\w+(?==)/g)?.some((name) => SECRET_NAME.test(name)) ?? false
}
