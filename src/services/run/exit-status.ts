import type { ProcessExit } from '../../host/types.ts'
import type { ShellKind } from '../shells/kind.ts'

/** From 1 on. Past SIGFPE and SIGKILL, Cygwin's numbers are BSD's and not Linux's. */
const CYGWIN_SIGNALS =
  'HUP INT QUIT ILL TRAP ABRT EMT FPE KILL BUS SEGV SYS PIPE ALRM TERM URG STOP TSTP CONT CHLD TTIN TTOU IO XCPU XFSZ VTALRM PROF WINCH PWR USR1 USR2'.split(
    ' ',
  )
const CORE_DUMPED = 0x80

/** Says how a shell ended in POSIX's terms, which Windows lacks. */
export function readExit({ exitCode, signal }: ProcessExit, kind: ShellKind, wasKilled: boolean): ProcessExit {
  if (signal !== null || kind.runtime === 'native' || exitCode === null) {
    return { exitCode, signal: signal ?? (exitCode === null ? 'SIGKILL' : null) }
  }
  // A forced end on Windows reads as exit code 1.
  if (wasKilled && exitCode !== 0) return { exitCode: null, signal: 'SIGKILL' }
  // Cygwin puts the signal in the second byte: 3840 is SIGTERM.
  const name =
    kind.runtime === 'cygwin' && exitCode % 256 === 0 && CYGWIN_SIGNALS[((exitCode / 256) & ~CORE_DUMPED) - 1]
  // Unsigned, because the exit pill takes a negative code for success.
  return name ? { exitCode: null, signal: `SIG${name}` } : { exitCode: exitCode >>> 0, signal: null }
}
