import { setTimeout as delay } from 'node:timers/promises'
import type { ProcessExit, ProcessHandle } from '../host/types.ts'
import { enclose } from '../host/windows-job.ts'
import { fill, readScripts } from '../command/script.ts'
import type { ShellKind } from './kinds/kind.ts'
import { livingProcesses, membersOfNamespace, withDescendants } from './linux-processes.ts'
import signalsFile from './scripts/signals.sh'

const SIGNALS = readScripts<'interrupt' | 'kill_tree' | 'ctrl_c'>(signalsFile)
/** From TERM to KILL, as for DSH's own tool. The spawn's `graceMs` is far shorter, because it also delays results. */
const TERM_GRACE_MS = 3000
const GIVE_UP_MS = 2000
const POLL_MS = 25
/** From TERM to KILL in an interrupt, as in signals.sh. */
const INTERRUPT_GRACE_MS = 200

/** A shell and everything that it started. Nothing here rejects. */
export interface ProcessTree {
  /** Ends what is out of the host's reach, such as WSL's Linux processes, by the shell's own `$$`. */
  killInside(innerPid: number): Promise<void>
  kill(): Promise<void>
  /** Stops a persistent shell's command, and spares the shell and the `children` of earlier ones. */
  interrupt(innerPid: number, children: number[], olderPids: number[]): Promise<void>
  /** To the shell and its descendants. `false` where there is no such signal. */
  sendSigint(innerPid: number): Promise<boolean>
  release(): void
  /** Says how the shell ended in POSIX's terms, which Windows lacks. */
  readExit(exit: ProcessExit, wasKilled: boolean): ProcessExit
}

/**
 * `runHelper` runs a script in a second shell of the same kind, which can signal what the host cannot. `sandboxTag` is
 * on the command line of this shell's sandbox, and of no other.
 */
export function processTreeOf(
  handle: ProcessHandle,
  kind: ShellKind,
  isWindows: boolean,
  runHelper: (script: string) => Promise<void>,
  sandboxTag: string | undefined,
): ProcessTree {
  // Only DSH 0.1.0 gives a pid. Later hosts keep a Job object of their own.
  const pid = handle.pid !== undefined && handle.pid > 0 ? handle.pid : undefined
  const job = isWindows && pid !== undefined ? enclose(pid) : undefined
  const needsHelper =
    kind.killsFromInside === 'always' || (kind.killsFromInside !== undefined && pid !== undefined && !job)
  const leader = isWindows ? undefined : pid
  let [hasRunCommand, isKilled] = [false, false]
  let sessions: number[] = []

  return {
    release: () => job?.release(),
    async killInside(innerPid) {
      hasRunCommand = true
      // Once their parents are gone, nothing shows that these are the command's.
      if (!isKilled && leader !== undefined) sessions = await sessionsUnder(leader)
      // The command's acknowledgement came only during the kill.
      if (isKilled && leader !== undefined) await endOtherGroups(leader, sessions)
      if (needsHelper) await runHelper(killScript(innerPid))
    },
    async interrupt(...shell) {
      if (!(sandboxTag && (await interruptInNamespace(sandboxTag, ...shell))))
        await runHelper(interruptScript(...shell))
    },
    async sendSigint(innerPid) {
      if (kind.windows === 'native') return false
      const members = sandboxTag ? await membersOfNamespace(sandboxTag) : []
      const shell = members.find((member) => member.innerPid === innerPid)
      if (shell) for (const { pid } of withDescendants(shell, members)) signalProcess(pid, 'SIGINT')
      else await runHelper(fill(SIGNALS.ctrl_c, { SHELL_PID: innerPid }))
      return true
    },
    async kill() {
      job?.kill()
      isKilled = true
      const wasSignalled = job !== undefined || (leader !== undefined && signalGroup(leader, 'SIGTERM'))
      const others = hasRunCommand && leader !== undefined && endOtherGroups(leader, sessions)
      // Not after a Job object did the work: on 0.1.0, `terminate` blocks the event loop on taskkill.
      if (!wasSignalled || !(await isGoneWithin(handle, TERM_GRACE_MS))) {
        terminate(handle)
        await isGoneWithin(handle, GIVE_UP_MS)
      }
      if (wasSignalled) await others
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

/** Orphans are ended only where the shell has said which processes are older than the command: up to a pid, or listed. */
export function interruptScript(shellPid: number, children: number[], [lastPid, ...older]: number[]): string {
  const spared = [...children, ...older].join(' ')
  return fill(SIGNALS.interrupt, { SHELL_PID: shellPid, SPARED: spared, LAST_OLDER_PID: String(lastPid ?? '') })
}

/**
 * Does what `interruptScript` does, for a sandbox with its own pid namespace, into which no helper can see. Only the
 * members of that namespace are ever signalled. `false` if no such namespace has `tag`.
 */
async function interruptInNamespace(
  tag: string,
  shellPid: number,
  children: number[],
  [lastOlderPid = Infinity]: number[],
): Promise<boolean> {
  const shell = (await membersOfNamespace(tag)).find(({ innerPid }) => innerPid === shellPid)
  if (!shell) return false
  signalProcess(shell.pid, 'SIGUSR2')
  const [first, ...others] = await membersOfNamespace(tag)
  const victims = new Set<number>()
  for (const { pid, parent, innerPid } of others) {
    const isNewOrphan = parent === first?.pid && innerPid > lastOlderPid
    if (!children.includes(innerPid) && (parent === shell.pid || victims.has(parent) || isNewOrphan)) victims.add(pid)
  }
  for (const pid of victims) signalProcess(pid, 'SIGTERM')
  if (victims.size === 0) return true
  await delay(INTERRUPT_GRACE_MS)
  for (const { pid } of await membersOfNamespace(tag)) if (victims.has(pid)) signalProcess(pid, 'SIGKILL')
  return true
}

export function killScript(shellPid: number): string {
  return fill(SIGNALS.kill_tree, { SHELL_PID: shellPid })
}

/** `timeout` and `set -m` put programs in process groups of their own. They stay in the session that DSH gave the shell. */
async function endOtherGroups(leader: number, sessions: number[]): Promise<void> {
  let groups = await otherGroupsIn(leader, sessions)
  for (const group of groups) signalGroup(group, 'SIGTERM')
  for (const deadline = Date.now() + TERM_GRACE_MS; groups.length > 0 && Date.now() < deadline;) {
    await delay(POLL_MS)
    groups = await otherGroupsIn(leader, sessions)
  }
  for (const group of groups) signalGroup(group, 'SIGKILL')
}

async function otherGroupsIn(leader: number, sessions: number[]): Promise<number[]> {
  const others = (await livingProcesses()).filter(
    ({ session, group }) => (session === leader || sessions.includes(session)) && group !== leader,
  )
  return [...new Set(others.map(({ group }) => group))]
}

/** Those that the shell's descendants have begun with `setsid`. */
async function sessionsUnder(leader: number): Promise<number[]> {
  const all = await livingProcesses()
  const shell = all.find(({ pid }) => pid === leader)
  return shell ? withDescendants(shell, all).flatMap(({ pid, session }) => (pid === session ? session : [])) : []
}

function signalGroup(leader: number, signal: NodeJS.Signals): boolean {
  return signalProcess(-leader, signal)
}

function signalProcess(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal)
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
