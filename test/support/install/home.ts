import { cpSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { baseEnvironment } from '../environment.ts'
import { CACHE } from '../folders.ts'
import { mustRun } from '../run.ts'
import { cachedFolder, digest, digestOfFolder } from './cache.ts'
import { DSH_SCRIPT, installedHost } from './host.ts'

export const PROFILE = 'web'

/** A DSH home to copy, in which `dsh plugin add` has installed these tarballs, package folders and npm specs. */
export async function templateHome(packages: string[]): Promise<string> {
  const host = await installedHost()
  const key = digest([host, ...packages.map(identity)])
  return cachedFolder(join(CACHE, 'homes'), key, async (home) => {
    const profile = profileFolder(home)
    mkdirSync(profile, { recursive: true })
    if (packages.length === 0) return
    const specs = packages.map((source) => (existsSync(source) ? carryInto(profile, source) : source))
    const add = ['plugin', '--profile', PROFILE, 'add', '--prefer-offline', ...specs]
    await mustRun(process.execPath, [join(host, DSH_SCRIPT), ...add], { env: { ...baseEnvironment(), DSH_HOME: home } })
  })
}

export function profileFolder(home: string): string {
  return join(home, 'profiles', PROFILE)
}

function identity(source: string): string | Buffer {
  if (!existsSync(source)) return source
  return statSync(source).isDirectory() ? digestOfFolder(source) : readFileSync(source)
}

/** A local package lives inside the profile, so that pnpm still finds it in a copy of the home. */
function carryInto(profile: string, source: string): string {
  cpSync(source, join(profile, 'local', basename(source)), { recursive: true })
  return `file:local/${basename(source)}`
}
