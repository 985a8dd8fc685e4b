import type { ProcessExit } from '../../host/types.ts'
import { isRunnerFailure, SandboxRunnerError } from '../escalation/sandbox-report.ts'
import { NO_DIRECTORY_EXIT_CODE } from './protocol.ts'
import type { Launch } from './shell-launcher.ts'
import type { ShellProcess } from './shell-process.ts'

const MAX_CAUSE_LENGTH = 1000

/** The shell itself is missing or broken, so the agent needs DSH's tool back. */
export class ShellUnavailableError extends Error {}

/** DSH knows a cancelled call by this name and code. */
export function abortError(): Error {
  return Object.assign(new Error('tool call aborted'), { name: 'AbortError', code: 'ABORTED' })
}

/** Explains a shell that ended without acknowledging its request. */
export function notStartedError(process: ShellProcess, exit: ProcessExit, { shell, policy }: Launch): Error {
  const cause = process.startUpText.slice(0, MAX_CAUSE_LENGTH)
  if (exit.exitCode === NO_DIRECTORY_EXIT_CODE) return new Error(`cannot enter the working directory: ${cause}`)
  if (policy && process.confinement && isRunnerFailure(process.confinement, exit.exitCode, cause)) {
    return new SandboxRunnerError(policy.mode, cause)
  }
  const ending = exit.signal ?? `exit code ${exit.exitCode}`
  return new ShellUnavailableError(`${shell.path} ended before it took the command (${cause || ending})`)
}
