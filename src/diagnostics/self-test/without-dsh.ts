// What the self-test runs on where no DSH is running: Node's own processes, and on Windows DSH's sandbox runner.
import { execFile, spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { isScrubbed, type Machine } from '../../base/machine.ts'
import type { ProcessExit, ProcessHandle, Subprocess } from '../../host/types.ts'
import type { Lent } from './scratch-dsh.ts'

const RUNNER = '@deepseek-ai/dsh-sandbox-windows-acl/runner'
const DEFAULT_TIMEOUT_MS = 60_000
const POLL_MS = 20

export function withoutDsh(machine: Machine): Lent {
  const sandbox = windowsSandbox(machine)
  return {
    subprocess: { spawn: (spec) => start(spec, machine) },
    shell: { resolve: ({ timeoutMs = DEFAULT_TIMEOUT_MS }) => ({ timeoutMs }) },
    ...(sandbox && { sandbox }),
  }
}

/** DSH 0.1 links its own packages into the profiles' folder. */
export function windowsSandbox(machine: Machine): Lent['sandbox'] {
  let runner: string
  try {
    if (!machine.isWindows) return undefined
    runner = createRequire(join(machine.dshHome, 'profiles', 'package.json')).resolve(RUNNER)
  } catch {
    return undefined
  }
  return {
    confine: (argv, { workspaceRoot, mode }) => ({
      argv: [
        process.execPath,
        runner,
        '--workspace',
        workspaceRoot,
        '--temp',
        machine.temp,
        '--mode',
        mode,
        '--',
        ...argv,
      ],
      enforcement: 'partial',
      denialSignatures: ['access is denied', 'access to the path', 'permission denied'],
      runnerFailureRules: [{ allowedExitCodes: [127], fatalSignatures: ['windows-acl-run: '] }],
    }),
  }
}

function start({ argv, cwd, env, graceMs }: Parameters<Subprocess['spawn']>[0], machine: Machine): ProcessHandle {
  const { isWindows } = machine
  const keyOf = (name: string): string => (isWindows ? name.toUpperCase() : name)
  const entries = [...Object.entries(machine.environment).filter(([name]) => !isScrubbed(name)), ...Object.entries(env)]
  const merged = Object.fromEntries(new Map(entries.map((entry) => [keyOf(entry[0]), entry])).values())
  const child = spawn(argv[0] ?? '', argv.slice(1), { cwd, env: merged, detached: !isWindows, windowsHide: true })
  const { pid, stdin, stdout, stderr } = child
  const done = new Promise<ProcessExit>((resolve, reject) => {
    child.on('error', reject).on('close', (exitCode, signal) => resolve({ exitCode, signal }))
    // A child of the shell may hold the pipes.
    child.on('exit', (exitCode, signal) => setTimeout(resolve, graceMs, { exitCode, signal }).unref())
  })
  const signalGroup = (signal: NodeJS.Signals | 0): boolean => {
    try {
      return pid !== undefined && process.kill(-pid, signal)
    } catch {
      return false
    }
  }
  const isAlive = (): boolean =>
    isWindows ? pid !== undefined && child.exitCode === null && child.signalCode === null : signalGroup(0)
  return {
    pid,
    stdin,
    stdout,
    stderr,
    done,
    terminate() {
      if (!isAlive()) return
      if (isWindows)
        return void execFile(
          machine.systemProgram('taskkill.exe'),
          ['/PID', String(pid), '/T', '/F'],
          { windowsHide: true },
          () => {},
        )
      signalGroup('SIGTERM')
      setTimeout(() => signalGroup('SIGKILL'), graceMs)
    },
    async waitForExit(signal) {
      while (isAlive() && !signal?.aborted) await pause(POLL_MS)
      return !isAlive()
    },
  }
}
