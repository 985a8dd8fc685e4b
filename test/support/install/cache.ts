import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, renameSync, statSync, utimesSync } from 'node:fs'
import { join, relative } from 'node:path'
import { privateFolder, removeFolder } from '../folders.ts'

const UNUSED_LIFETIME_MS = 2 * 60 * 60 * 1000

/** `parent/key`, filled on first use. It appears whole or not at all, so concurrent runs need no lock. */
export async function cachedFolder(parent: string, key: string, fill: (folder: string) => Promise<unknown>) {
  const folder = join(parent, key)
  if (existsSync(folder)) {
    utimesSync(folder, new Date(), new Date())
    return folder
  }
  const draft = privateFolder(parent)
  try {
    removeUnused(parent)
    await fill(draft)
    renameSync(draft, folder)
  } catch (error) {
    const anotherRunWon = existsSync(folder)
    if (!anotherRunWon) throw error
  } finally {
    removeFolder(draft)
  }
  return folder
}

export function digest(parts: (string | Buffer)[]): string {
  const hash = createHash('sha256')
  for (const part of parts) hash.update(part).update('\0')
  return hash.digest('hex').slice(0, 16)
}

export function digestOfFolder(folder: string): string {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
  return digest(files.sort().flatMap((file) => [relative(folder, file), readFileSync(file)]))
}

function removeUnused(parent: string): void {
  for (const name of readdirSync(parent)) {
    const stats = statSync(join(parent, name), { throwIfNoEntry: false })
    if (stats && Date.now() - stats.mtimeMs > UNUSED_LIFETIME_MS) removeFolder(join(parent, name))
  }
}
