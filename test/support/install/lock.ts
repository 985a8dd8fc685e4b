import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { isAlive } from '../folders.ts'
import { until } from '../until.ts'

const WAIT_MS = 30 * 60 * 1000

/** Runs `work` while no other process holds the lock `file`. For what cannot be built aside and moved into place. */
export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  await until(`the lock ${file}`, () => tryLock(file), WAIT_MS)
  try {
    return await work()
  } finally {
    rmSync(file, { force: true })
  }
}

function tryLock(file: string): boolean {
  try {
    writeFileSync(file, String(process.pid), { flag: 'wx' })
    return true
  } catch (error: any) {
    if (error.code !== 'EEXIST') throw error
    if (ownerHasDied(file)) rmSync(file, { force: true })
    return false
  }
}

function ownerHasDied(file: string): boolean {
  try {
    // Empty for a moment, between its creation and the write.
    const owner = readFileSync(file, 'utf8')
    return owner !== '' && !isAlive(Number(owner))
  } catch (error: any) {
    if (error.code === 'ENOENT') return false
    throw error
  }
}
