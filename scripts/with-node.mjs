// with-node.mjs <program> [args]: runs `node`, or a program from node_modules/.bin, under a Node that DSH accepts.
// Plain JavaScript, because it starts on whatever Node the machine has.
import { spawn, spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { constants } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const [program, ...args] = process.argv.slice(2)
if (!program) fail('usage: node scripts/with-node.mjs <program> [args]')

const node = isRecentEnough(process.versions.node) ? process.execPath : condaNode()
// Assigned in place, because only process.env knows that Windows may spell the name `Path`.
process.env.PATH = [dirname(node), join(root, 'node_modules', '.bin'), process.env.PATH].join(delimiter)

const child = spawn(node, program === 'node' ? args : [scriptOf(program), ...args], { stdio: 'inherit' })
// The terminal sends Ctrl+C to the child too; a second copy would cut its clean-up short.
process.on('SIGINT', () => {})
process.on('SIGTERM', () => child.kill('SIGTERM'))
child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]))

function isRecentEnough(version) {
  const [major, minor] = version.split('.').map(Number)
  return major >= 24 || (major === 22 && minor >= 19)
}

function condaNode() {
  const prefix = join(root, '.cache', 'node')
  const path = join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node')
  if (existsSync(path)) return path

  console.error(`Node ${process.versions.node} is too old for DSH. Installing Node 24 from conda-forge in ${prefix}`)
  const create = ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', 'nodejs=24']
  const { error, status } = spawnSync('micromamba', create, { stdio: ['ignore', 2, 2] })
  if (status === 0) return path
  const cause = error ? 'micromamba is not on PATH' : 'micromamba failed'
  fail(`${cause}. Install Node 24, or 22.19 or later in the 22 line (https://nodejs.org), and run this again.`)
}

/** The script behind a .bin entry. On Windows the entry itself is a batch file, which would need a shell. */
function scriptOf(name) {
  const folder = join(root, 'node_modules', name === 'tsc' ? 'typescript' : name)
  if (!existsSync(folder)) fail(`${name} is not installed. Run \`npm ci\` first.`)
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  return join(folder, typeof bin === 'string' ? bin : bin[name])
}

function fail(message) {
  console.error(message)
  process.exit(1)
}
