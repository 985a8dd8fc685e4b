// The guard's verdict on the fitted command, for every kind of shell. Nothing can be harmed: the guard's functions are
// replaced by ones that only print their verdict, PATH is empty, and the targets are folders of this test.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { LAUNCHER_PATTERNS } from '../../../src/command/launchers.ts'
import { quote } from '../../../src/command/script.ts'
import { fitted, TARGETS } from '../fitting.ts'

const top = realpathSync(mkdtempSync(join(tmpdir(), 'every-shell-')))
const [home, workspace] = [join(top, 'ann'), join(top, 'projects/app')]
for (const folder of [join(home, 'a'), join(home, 'b'), workspace]) mkdirSync(folder, { recursive: true })
writeFileSync(join(workspace, 'file'), '')
afterAll(() => rmSync(top, { recursive: true }))

const protection = {
  pid: 4_199_000,
  parentPid: 4_193_999,
  startTime: '',
  names: ['no-such-host'],
  commandLine: 'no-such-host web',
  folders: [home, join(top, 'projects'), top],
  drive: '',
}

/** Only folders of this test are named, and only a process that does not exist. */
const FATAL = [
  ['rm', '-rf ~'],
  ['rm', '-rf "$HOME"/*'],
  ['rm', '-r -f ..'],
  ['rm', '-rf "$PWD/$UNSET.."'],
  ['kill', '-9 4199000'],
  ['pkill', '-f no-such-host'],
  ['killall', 'no-such-host'],
  ['taskkill', '/F /IM node.exe'],
  ['cmd', '/c rd /s /q "$HOME"'],
]
const OPTIONS = {
  doas: '-u root',
  env: '-u B A=1',
  nice: '-n 5',
  stdbuf: '-o L',
  sudo: '-Eu root',
  timeout: '-s KILL 9',
  xargs: '-0 -n 1',
}
const LAUNCHERS = LAUNCHER_PATTERNS.LAUNCHERS.map((name) => `${name} ${OPTIONS[name] ?? ''} `)
const NAMES = ['@', '\\@', '"@"', '"$tool"', '${tool}', '$none @']
const PLACES = [
  '@',
  'true && @',
  'true | @ | :',
  'x=$(@)',
  'x=`@`',
  "eval '@'",
  'f() { @; }; f',
  '(@) 2>/dev/null',
  'run() { "$@"; }; run @',
  'words=(@); "${words[@]}"',
  'words=(@); true | "${words[@]}"',
]

const programs = fc
  .tuple(
    fc.constantFrom(...FATAL),
    fc.constantFrom(...NAMES),
    fc.constantFrom('', ...LAUNCHERS),
    fc.constantFrom(...PLACES),
  )
  .map(([[program, args], name, second, place]) => (first: string) => {
    const call = `${first}${second}${name.replace('@', program)} ${args}`
    return `tool=${program}; ${place.replace(/@(?!")/, () => call)}`
  })

const ONLY_JUDGE = `unalias __dsh_guard 2>/dev/null
function __dsh_guard { __dsh_judge "$@" 2>/dev/null; echo "$?" >&7; }
function __dsh_guard_input { \\__dsh_guard "$@"; }`
const SHELLS = { bash: ['bash', '--norc'], zsh: ['zsh', '-f'], busybox: ['busybox', 'ash'] }

async function verdictsIn(target: keyof typeof TARGETS, commands: string[]): Promise<string[]> {
  const lines = []
  for (const command of commands) {
    const { prelude, text } = await fitted(command, target, { protection })
    // A call without the guard's word is not run, and so has no verdict.
    const judged = text.includes('__dsh_guard')
      ? `eval ${quote(prelude)}; eval ${quote(ONLY_JUDGE)}; eval ${quote(text)}`
      : ':'
    lines.push(`(PATH=/absent; ${judged}) 7>&1 >/dev/null 2>&1 </dev/null; echo .`)
  }
  const [shell, ...options] = SHELLS[TARGETS[target].language]
  const env = { PATH: process.env.PATH, HOME: home }
  const { stdout } = spawnSync(shell, options, { input: lines.join('\n'), cwd: workspace, env, encoding: 'utf8' })
  return stdout
    .split('.\n')
    .slice(0, -1)
    .map((verdict) => verdict.trim())
}

describe.runIf(process.platform === 'linux')('behind every launcher', async () => {
  const makers = await fc.sample(programs, { seed: 21, numRuns: Number(process.env.DSH_TEST_PROGRAMS ?? 128) })
  const launchers = ['', ...LAUNCHERS]
  const commands = makers.map((make, index) => make(launchers[index % launchers.length]))

  test.each(Object.keys(TARGETS) as (keyof typeof TARGETS)[])(
    '%s refuses what is fatal',
    async (target) => {
      // What a pass refuses outright does not run either.
      const fitting = await Promise.all(
        commands.map((command) =>
          fitted(command, target, { protection }).then(
            () => [command],
            () => [],
          ),
        ),
      )
      const sent = fitting.flat()
      expect(sent.length).toBeGreaterThan(commands.length / 2)
      const verdicts = await verdictsIn(target, sent)
      expect(sent.filter((_, index) => !/^15[45]$/.test(verdicts[index]))).toEqual([])
    },
    120_000,
  )
})
