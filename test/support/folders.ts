import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

export const ROOT = resolve(import.meta.dirname, '..', '..')
export const CACHE = join(ROOT, '.cache')

/**
 * Not under the temp folder, which the sandbox leaves writable and discovery distrusts, and not in the repository,
 * whose node_modules would supply what the packed plugin forgot to declare.
 */
export const SCRATCH = join(homedir(), '.cache', 'dsh-shell-switch-tests')

/** A new folder named after this process, so that a later run can remove it if this one is killed. */
export function privateFolder(parent: string): string {
  mkdirSync(parent, { recursive: true })
  for (const name of readdirSync(parent)) {
    const owner = /^pid(\d+)-/.exec(name)?.[1]
    if (owner && !isAlive(Number(owner))) removeFolder(join(parent, name))
  }
  return realpathSync(mkdtempSync(join(parent, `pid${process.pid}-`)))
}

export function removeFolder(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 10 })
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error: any) {
    return error.code === 'EPERM'
  }
}
