// Runs one command through the plugin's BusyBox and through plain bash, each in an empty folder.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { samplePrograms } from './programs.ts'

export interface Outcome {
  stdout: string
  exitCode: number | string
  files: Record<string, string>
}

export interface Bench {
  /** A scratch folder, as the test process spells it. */
  root: string
  /** What starts the shell under test on a script. */
  shell: string
  /** A persistent BusyBox 1.35 hangs on an expansion's error in a subshell, translated or not. */
  lacksNounset?: boolean
  /** Runs the command in a folder directly under the root. */
  run(command: string, folder: string): Promise<{ value?: any; text: string }>
}

let count = 0

/** With a `script`, both folders have it as `script.sh`. */
export async function compare(bench: Bench, command: string, script?: string) {
  const [theirs, mine] = ['bash', 'ash'].map((name) => {
    const folder = join(bench.root, `${name}${count++}`)
    mkdirSync(folder)
    writeFileSync(join(folder, 'file'), '1 2\n')
    if (script !== undefined) writeFileSync(join(folder, 'script.sh'), script, { mode: 0o755 })
    return folder
  })
  const { stdout, status } = spawnSync('bash', ['--norc', '-c', command.replaceAll('SHELL', 'bash')], {
    cwd: theirs,
    encoding: 'utf8',
    env: { PATH: process.env.PATH, HOME: '/home/nobody', LANG: 'C.UTF-8' },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 20_000,
  })
  const { value, text } = await bench.run(command.replaceAll('SHELL', bench.shell), relative(bench.root, mine))
  const bash: Outcome = { stdout: shown(stdout), exitCode: status, files: filesIn(theirs, 'bash') }
  const ours: Outcome = {
    stdout: shown(value?.stdout?.text ?? text),
    exitCode: value?.exitCode ?? 'not run',
    files: filesIn(mine, bench.shell),
  }
  return { bash, ours, text }
}

/** A result has no control codes. */
function shown(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return text.replaceAll('\r\n', '\n').replace(/\x1b\[\d*m/g, '')
}

function filesIn(folder: string, shell: string): Outcome['files'] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
    const path = join(entry.parentPath, entry.name)
    return [
      relative(folder, path),
      entry.isFile() ? readFileSync(path, 'utf8').replaceAll(`; ${shell} `, '; SHELL ') : '/',
    ]
  })
  return Object.fromEntries(entries)
}

/**
 * Runs `usualCount` seeded programs, or as many as DSH_TEST_PROGRAMS says, by turns as a command and as a script.
 * Returns those that differ in silence, and how many agree.
 */
export async function comparePrograms(bench: Bench, usualCount: number, usualSeed: number) {
  const total = Number(process.env.DSH_TEST_PROGRAMS ?? usualCount)
  const sampled = await samplePrograms(total, usualSeed + 100 * Number(process.env.DSH_TEST_SEED ?? 0))
  const programs = sampled.map((program) => (bench.lacksNounset ? program.replaceAll('set -u', 'set +u') : program))
  const counts = { agree: 0, refused: 0, stopped: 0, 'same fatal error, other code': 0 }
  const silent = []
  for (const [index, program] of programs.entries()) {
    const way = [undefined, 'SHELL script.sh', undefined, 'source script.sh'][index % 4]
    const { bash, ours, text } = await (way ? compare(bench, way, program) : compare(bench, program))
    // bash ends with 1 or 127 for an unset variable, and ash with 2.
    const isFatal = /parameter not set/.test(text) && bash.exitCode !== 0 && ours.exitCode === 2
    if (isDeepStrictEqual(bash, ours)) counts.agree++
    else if (/(?:nothing was|was not) run\.\n- `/.test(text)) counts.refused++
    else if (text.includes('The command was stopped: ')) counts.stopped++
    else if (isFatal && isDeepStrictEqual(bash, { ...ours, exitCode: bash.exitCode }))
      counts['same fatal error, other code']++
    else silent.push({ program, way, bash, ours, text })
  }
  if (process.env.DSH_TEST_PROGRAMS) console.log({ ...counts, silent: silent.length })
  return { silent, share: counts.agree / total }
}
