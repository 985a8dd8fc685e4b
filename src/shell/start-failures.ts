import { perPlugin } from '../base/injection.ts'
import { Signal } from '../base/signal.ts'
import { describeShell, type Shell } from '../shared/shell.ts'
import { ShellUnavailableError } from './gate.ts'
import { NO_DIRECTORY_EXIT_CODE } from './protocol.ts'
import { isRunnerFailure, SandboxRunnerError } from './sandbox-report.ts'
import type { ShellProcess } from './shell-process.ts'

const MAX_CAUSE_LENGTH = 1000

/** The shells that failed to start, and have not started since. */
@perPlugin
export class StartFailures {
  /** Fires when one of them has started again, or has failed in a sandbox mode for the first time. */
  readonly changed = new Signal()
  private readonly causes = new Map<string, string>()

  get isEmpty(): boolean {
    return this.causes.size === 0
  }

  causeOf(shell: Shell, mode?: string): string | undefined {
    return this.causes.get(keyOf(shell, mode)) ?? this.causes.get(keyOf(shell))
  }

  /** With `mode`, it counts only in that sandbox mode, and only a start in that mode makes it good. */
  noteFailure(shell: Shell, cause: string, mode?: string): void {
    const isNews = mode !== undefined && !this.causes.has(keyOf(shell, mode))
    this.causes.set(keyOf(shell, mode), cause)
    if (isNews) this.changed.emit()
  }

  noteStart(shell: Shell, mode?: string): void {
    if ([keyOf(shell), keyOf(shell, mode)].filter((key) => this.causes.delete(key)).length > 0) this.changed.emit()
  }
}

function keyOf(shell: Shell, mode = ''): string {
  return `${mode} ${describeShell(shell)}`
}

/** Explains a shell that ended without acknowledging its request. */
export async function notStartedError(process: ShellProcess, shell: Shell): Promise<Error> {
  const { exitCode, signal } = await process.exited
  const { policy, confinement } = process.sandbox
  const cause = process.startUpText.slice(0, MAX_CAUSE_LENGTH)
  if (exitCode === NO_DIRECTORY_EXIT_CODE) return new Error(`cannot enter the working directory: ${cause}`)
  if (policy && confinement && isRunnerFailure(confinement, exitCode, cause))
    return new SandboxRunnerError(policy.mode, cause)
  const ending = cause || (signal ?? `exit code ${exitCode}`)
  return new ShellUnavailableError(`${shell.path} ended before it took the command (${ending})`)
}
