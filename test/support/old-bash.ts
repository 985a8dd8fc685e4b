import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { CACHE } from './folders.ts'
import { mustRun } from './run.ts'

const PREFIX = join(CACHE, 'old-bash')

// Under flock, because test files run side by side and a conda environment cannot be moved into place.
const INSTALL = `[ -e "$1/.installed" ] && exit
rm -rf "$1" && micromamba create --yes --prefix "$1" --channel conda-forge bash=4.4 && touch "$1/.installed"`

/** The oldest bash to be had: macOS's own 3.2, or on Linux conda-forge's 4.4, installed on first use. */
export async function oldBash(): Promise<string> {
  if (process.platform === 'darwin') return '/bin/bash'
  if (process.platform !== 'linux') throw new Error('An old bash is to be had only on Linux and macOS')
  mkdirSync(CACHE, { recursive: true })
  await mustRun('flock', [`${PREFIX}.lock`, 'sh', '-c', INSTALL, 'sh', PREFIX])
  return join(PREFIX, 'bin', 'bash')
}
