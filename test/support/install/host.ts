import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse, stringify } from 'yaml'
import { baseEnvironment } from '../environment.ts'
import { CACHE, ROOT } from '../folders.ts'
import { mustRun } from '../run.ts'

export const LOCKED_HOST = join(ROOT, 'test', 'dsh')
export const DSH_SCRIPT = join('node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')

let installing: Promise<string> | undefined

/** The folder where DSH is installed: the locked version, or the one that DSH_TEST_VERSION names. */
export function installedHost(): Promise<string> {
  const version = process.env.DSH_TEST_VERSION
  return (installing ??= version ? installVersion(version) : installLocked())
}

export function pnpm(cwd: string, args: string[]): Promise<string> {
  const script = join(ROOT, 'node_modules', 'pnpm', 'bin', 'pnpm.mjs')
  return mustRun(process.execPath, [script, ...args], { cwd, env: baseEnvironment() })
}

async function installLocked(): Promise<string> {
  const wanted = readFileSync(join(LOCKED_HOST, 'pnpm-lock.yaml'), 'utf8')
  const stamp = join(LOCKED_HOST, 'node_modules', '.installed-lock.yaml')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return LOCKED_HOST
  await pnpm(LOCKED_HOST, ['install', '--frozen-lockfile'])
  writeFileSync(stamp, wanted)
  return LOCKED_HOST
}

/** A tag such as `latest` is resolved once; delete the folder to resolve it again. */
async function installVersion(version: string): Promise<string> {
  const folder = join(CACHE, 'hosts', encodeURIComponent(version))
  const stamp = join(folder, 'node_modules', '.installed')
  if (existsSync(stamp)) return folder

  const { overrides: _pins, ...settings } = parse(readFileSync(join(LOCKED_HOST, 'pnpm-workspace.yaml'), 'utf8'))
  const manifest = { private: true, dependencies: { '@deepseek-ai/dsh': version } }
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest))
  writeFileSync(join(folder, 'pnpm-workspace.yaml'), stringify({ ...settings, strictDepBuilds: false }))
  await pnpm(folder, ['install', '--no-frozen-lockfile'])
  writeFileSync(stamp, '')
  return folder
}
