import { execFileSync } from 'node:child_process'
import { randomInt } from 'node:crypto'

export interface RunningProcess {
  pid: number
  parent: number
  command: string
}

/** POSIX only. Leaves out zombies, which a container's first process may never collect. */
export function processes(): RunningProcess[] {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  })
  return [...table.matchAll(/^\s*(\d+)\s+(\d+)\s+([^Z\s]\S*)\s+(.*)$/gm)].map(([, pid, parent, , command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }))
}

/** The plugin's shells under that DSH, waiting or running: one entry each, even inside a sandbox runner. */
export function shellsOf(dshPid: number): RunningProcess[] {
  return processes().filter(({ parent, command }) => parent === dshPid && command.includes('__dsh_frame'))
}

/** A long `sleep` that no other test runs, and a count of its running copies. */
export function uniqueSleep() {
  const command = `sleep 600.${randomInt(1e9)}`
  return { command, count: () => processes().filter((running) => running.command === command).length }
}
