import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Dsh } from '../support/index.ts'

/** A native program that stays until it is killed, and a count of its copies that are alive. */
export function nativeWaiter(dsh: Dsh) {
  const name = `waiter-${randomUUID()}`
  const script = join(dsh.folder, `${name}.cjs`)
  writeFileSync(script, `require('fs').writeFileSync(__filename + '.' + process.pid, ''); setInterval(() => {}, 1000)`)
  const pids = () =>
    readdirSync(dsh.folder).flatMap((file) => (file.startsWith(`${name}.cjs.`) ? [Number(file.split('.')[2])] : []))
  return { command: `node '${dsh.machine.path(script).replaceAll('\\', '/')}'`, count: () => countAlive(dsh, pids()) }
}

/** An MSYS program of that kind. Its Windows parent is gone once it has started, which is what `taskkill /T` misses. */
export function msysWaiter(dsh: Dsh) {
  const list = join(dsh.folder, `waiters-${randomUUID()}`)
  const record = `read -r pid </proc/$$/winpid; echo $pid >>"$0"; sleep 600; :`
  const pids = () => (existsSync(list) ? readFileSync(list, 'utf8').split('\n').filter(Boolean).map(Number) : [])
  return {
    command: `bash -c '${record}' '${dsh.machine.path(list).replaceAll('\\', '/')}'`,
    count: () => countAlive(dsh, pids()),
  }
}

function countAlive(dsh: Dsh, pids: number[]): Promise<number> {
  return dsh.evaluate(
    (_ctx, list) =>
      list.filter((pid) => {
        try {
          return process.kill(pid, 0)
        } catch {
          return false
        }
      }).length,
    pids,
  )
}
