import type { ProcessHandle } from '../../host/types.ts'
import { enclose } from '../../host/windows-job.ts'
import type { ShellKind } from '../shells/kind.ts'
import { killScript } from './signal-scripts.ts'

/** From TERM to KILL, as for DSH's own tool. The spawn's `graceMs` is far shorter, because it also delays results. */
const TERM_GRACE_MS = 3000
const GIVE_UP_MS = 2000

/** A shell and everything that it started. Neither kill rejects. */
export interface ProcessTree {
  /** Ends what is out of the host's reach, such as WSL's Linux processes, by the shell's own `$$`. */
  killInside(innerPid: number): Promise<void>
  kill(): Promise<void>
  release(): void
}

/** `runHelper` runs a script in a second shell of the same kind, which can signal what the host cannot. */
export function processTreeOf(
  handle: ProcessHandle,
  kind: ShellKind,
  runHelper: (script: string) => Promise<void>,
): ProcessTree {
  // Only DSH 0.1.0 gives a pid. Later hosts keep a Job object of their own.
  const pid = handle.pid !== undefined && handle.pid > 0 ? handle.pid : undefined
  const job = kind.runtime !== 'native' && pid !== undefined ? enclose(pid) : undefined
  const needsHelper = kind.runtime === 'wsl' || (kind.runtime === 'cygwin' && pid !== undefined && !job)

  return {
    release: () => job?.release(),
    async killInside(innerPid) {
      if (needsHelper) await runHelper(killScript(innerPid))
    },
    async kill() {
      job?.kill()
      const wasSignalled = job !== undefined || (kind.runtime === 'native' && pid !== undefined && askGroupToEnd(pid))
      // Not after a Job object did the work: on 0.1.0, `terminate` blocks the event loop on taskkill.
      if (wasSignalled && (await isGoneWithin(handle, TERM_GRACE_MS))) return
      terminate(handle)
      await isGoneWithin(handle, GIVE_UP_MS)
    },
  }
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
