import { spawn } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { PassThrough, type Readable, type Writable } from 'node:stream'

export interface Outcome {
  exitCode: number | null
  signal: string | null
}

export interface Child {
  pid?: number
  stdin: Writable
  stdout: Readable
  stderr: Readable
  exited: Promise<Outcome>
  /** Whether the process or anything in its group still runs. */
  alive(): boolean
  kill(signal: NodeJS.Signals): void
}

// Above every system's limit, so code that signals it hits nothing.
const UNUSED_PID = 2 ** 30

export function realChild([program, ...args]: string[], cwd: string, env: NodeJS.ProcessEnv): Child {
  const grouped = process.platform !== 'win32'
  const child = spawn(program, args, { cwd, env, detached: grouped, windowsHide: true })
  const { pid, stdin, stdout, stderr } = child
  let gone = pid === undefined

  // Once empty, a group's id may be reused, so it is never looked at again.
  function alive() {
    const running = child.exitCode === null && child.signalCode === null
    gone ||= !running && !(grouped && groupHasMembers(pid!))
    return !gone
  }

  function kill(signal: NodeJS.Signals) {
    if (alive()) signalled(grouped ? -pid! : pid!, signal)
  }

  const exited = new Promise<Outcome>((resolve, reject) => {
    child.once('error', reject)
    child.once('exit', (exitCode, signal) => {
      alive()
      resolve({ exitCode, signal })
    })
  })
  return { pid, stdin, stdout, stderr, exited, alive, kill }
}

/** A process played by the test: read `stdin`, write `stdout` and `stderr`, then `exit`. */
export function scriptedChild() {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()]
  const { promise: exited, resolve } = Promise.withResolvers<Outcome>()
  let running = true

  function exit(exitCode: number | null, signal: string | null = null) {
    running = false
    stdout.end()
    stderr.end()
    resolve({ exitCode, signal })
  }

  return {
    pid: UNUSED_PID,
    stdin,
    stdout,
    stderr,
    exited,
    exit,
    alive: () => running,
    kill: (signal: string) => exit(null, signal),
  }
}

function groupHasMembers(group: number) {
  if (!signalled(-group, 0)) return false
  // In a container nobody may reap orphans, and their zombies stay in the group.
  return process.platform !== 'linux' || readdirSync('/proc').some((entry) => runsInGroup(entry, group))
}

function runsInGroup(pid: string, group: number) {
  if (!/^\d+$/.test(pid)) return false
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
    const [state, , processGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    return state !== 'Z' && Number(processGroup) === group
  } catch {
    return false // It ended after the listing.
  }
}

function signalled(target: number, signal: NodeJS.Signals | 0) {
  try {
    return process.kill(target, signal)
  } catch {
    return false // Already gone.
  }
}
