import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse, stringify } from 'yaml'
import { baseEnvironment } from '../environment.ts'
import { CACHE, ROOT } from '../folders.ts'
import { mustRun } from '../run.ts'
import { digest } from './cache.ts'
import { withLock } from './lock.ts'

const LOCKED_HOST = join(ROOT, 'test', 'dsh')
const PNPM = join(ROOT, 'node_modules', 'pnpm', 'bin', 'pnpm.mjs')

/** A version or tag to test in place of the locked one. A tag is resolved once, until its folder is deleted. */
const VERSION = process.env.DSH_TEST_VERSION

export const HOST_NAME = VERSION ? encodeURIComponent(VERSION) : 'locked'
export const DSH_SCRIPT = join('node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')

let installing: Promise<string> | undefined

/** The folder where DSH is installed for this computer. */
export function installedHost(): Promise<string> {
  return (installing ??= VERSION ? install(join(CACHE, 'hosts', HOST_NAME), projectFiles()) : install(LOCKED_HOST, {}))
}

/** Installs the same DSH for another platform, whose build scripts could not run here. */
export function installHostFor(supportedArchitectures: object, folder: string): Promise<string> {
  return install(folder, projectFiles({ supportedArchitectures, ignoreScripts: true }))
}

async function install(folder: string, files: Record<string, string>): Promise<string> {
  const stamp = join(folder, 'node_modules', '.installed')
  const wanted = digest([lockedFile('pnpm-lock.yaml'), ...Object.values(files)])
  const isInstalled = () => existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted
  if (isInstalled()) return folder

  mkdirSync(folder, { recursive: true })
  mkdirSync(CACHE, { recursive: true })
  await withLock(join(CACHE, `install-${digest([folder])}.lock`), async () => {
    if (isInstalled()) return
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
    const args = [PNPM, 'install', VERSION ? '--no-frozen-lockfile' : '--frozen-lockfile']
    await mustRun(process.execPath, args, { cwd: folder, env: baseEnvironment() })
    writeFileSync(stamp, wanted)
  })
  return folder
}

function projectFiles(moreSettings: object = {}): Record<string, string> {
  const settings = { ...parse(lockedFile('pnpm-workspace.yaml')), ...moreSettings }
  if (VERSION) {
    return {
      'package.json': JSON.stringify({ private: true, dependencies: { '@deepseek-ai/dsh': VERSION } }),
      // The pins suit only the locked version, and another one may bring build scripts that are not listed.
      'pnpm-workspace.yaml': stringify({ ...settings, overrides: undefined, strictDepBuilds: false }),
    }
  }
  return {
    'package.json': lockedFile('package.json'),
    'pnpm-lock.yaml': lockedFile('pnpm-lock.yaml'),
    'pnpm-workspace.yaml': stringify(settings),
  }
}

function lockedFile(name: string): string {
  return readFileSync(join(LOCKED_HOST, name), 'utf8')
}
