import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { baseEnvironment } from '../environment.ts'
import { CACHE, privateFolder, removeFolder, ROOT } from '../folders.ts'
import { mustRun } from '../run.ts'
import { cachedFolder, digestOfFolder } from './cache.ts'

/** Carries the tarball's path from vitest's global set-up to its workers. */
export const PACKED_PLUGIN_VARIABLE = 'DSH_TEST_TARBALL'

let packing: Promise<string> | undefined

/** The path of `npm pack`'s tarball of today's source, without type declarations. */
export async function packedPlugin(): Promise<string> {
  return process.env[PACKED_PLUGIN_VARIABLE] ?? (packing ??= buildAndPack())
}

async function buildAndPack(): Promise<string> {
  const staging = privateFolder(join(CACHE, 'staging'))
  try {
    await stage(staging)
    const folder = await cachedFolder(join(CACHE, 'tarballs'), digestOfFolder(staging), (draft) => pack(staging, draft))
    return join(folder, readdirSync(folder)[0])
  } finally {
    removeFolder(staging)
  }
}

/** Builds outside lib/, which another run may be using. */
async function stage(staging: string): Promise<void> {
  await mustRun(process.execPath, [join(ROOT, 'scripts', 'build.mjs'), '--no-types', '--out', join(staging, 'lib')])
  // Without its scripts, because `prepare` would build again.
  const { scripts: _scripts, ...manifest } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
  writeFileSync(join(staging, 'package.json'), JSON.stringify(manifest, null, 2))
  for (const name of manifest.files) {
    const source = join(ROOT, name)
    if (name !== 'lib' && existsSync(source)) cpSync(source, join(staging, name), { recursive: true })
  }
}

function pack(staging: string, destination: string): Promise<string> {
  // npm is a batch file on Windows and so needs a shell; the path travels in a variable to stay out of its way.
  const env = { ...baseEnvironment(), npm_config_pack_destination: destination }
  return mustRun('npm pack', [], { cwd: staging, env, shell: true })
}
