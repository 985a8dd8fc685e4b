import type { ProcessExit, ProcessHandle } from '../../host/types.ts'
import { enclose } from '../../host/windows-job.ts'
import { fill, readScripts } from '../command/script.ts'
import type { ShellKind } from '../kinds/kind.ts'
import signalsFile from './scripts/signals.sh'

const SIGNALS = readScripts<'interrupt' | 'kill_tree'>(signalsFile)
/** From TERM to KILL, as for DSH's own tool. The spawn's `graceMs` is far shorter, because it also delays results. */
const TERM_GRACE_MS = 3000
const GIVE_UP_MS = 2000

/** A shell and everything that it started. Neither kill rejects. */
export interface ProcessTree {
  /** Ends what is out of the host's reach, such as WSL's Linux processes, by the shell's own `$$`. */
  killInside(innerPid: number): Promise<void>
  kill(): Promise<void>
  release(): void
  /** Says how the shell ended in POSIX's terms, which Windows lacks. */
  readExit(exit: ProcessExit, wasKilled: boolean): ProcessExit
}

/** `runHelper` runs a script in a second shell of the same kind, which can signal what the host cannot. */
export function processTreeOf(
  handle: ProcessHandle,
  kind: ShellKind,
  isWindows: boolean,
  runHelper: (script: string) => Promise<void>,
): ProcessTree {
  // Only DSH 0.1.0 gives a pid. Later hosts keep a Job object of their own.
  const pid = handle.pid !== undefined && handle.pid > 0 ? handle.pid : undefined
  const job = isWindows && pid !== undefined ? enclose(pid) : undefined
  const needsHelper =
    kind.killsFromInside === 'always' || (kind.killsFromInside !== undefined && pid !== undefined && !job)

  return {
    release: () => job?.release(),
    async killInside(innerPid) {
      if (needsHelper) await runHelper(killScript(innerPid))
    },
    async kill() {
      job?.kill()
      const wasSignalled = job !== undefined || (!isWindows && pid !== undefined && askGroupToEnd(pid))
      // Not after a Job object did the work: on 0.1.0, `terminate` blocks the event loop on taskkill.
      if (wasSignalled && (await isGoneWithin(handle, TERM_GRACE_MS))) return
      terminate(handle)
      await isGoneWithin(handle, GIVE_UP_MS)
    },
    readExit({ exitCode, signal }, wasKilled) {
      if (signal !== null || exitCode === null) return { exitCode, signal: signal ?? 'SIGKILL' }
      if (!isWindows) return { exitCode, signal }
      // A forced end on Windows reads as exit code 1.
      const name = wasKilled && exitCode !== 0 ? 'SIGKILL' : kind.signalIn?.(exitCode)
      // Unsigned, because the exit pill takes a negative code for success.
      return name ? { exitCode: null, signal: name } : { exitCode: exitCode >>> 0, signal: null }
    },
  }
}

export function interruptScript(shellPid: number, spared: number[]): string {
  return fill(SIGNALS.interrupt, { SHELL_PID: shellPid, SPARED: spared.join(' ') })
}

export function killScript(shellPid: number): string {
  return fill(SIGNALS.kill_tree, { SHELL_PID: shellPid })
}

function askGroupToEnd(pid: number): boolean {
  try {
    return process.kill(-pid, 'SIGTERM')
  } catch {
    return false
  }
}

function terminate(handle: ProcessHandle): void {
  try {
    handle.terminate()
  } catch {
    // The host is shutting down, and ends its processes itself.
  }
}

function isGoneWithin(handle: ProcessHandle, limitMs: number): Promise<boolean> {
  return handle.waitForExit(AbortSignal.timeout(limitMs)).catch(() => false)
}
