import { execFileSync, spawnSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { analyse } from '../../src/command/analysis.ts'
import { readPlainCommand } from '../../src/command/shell-effects.ts'
import { isBuiltin } from '../../src/command/words.ts'
import { BASH } from '../shell/real-shells.ts'

async function read(command: string) {
  return readPlainCommand(await analyse(command), (name) => name === 'module')
}

// `›` marks where exec may go.
test.each([
  '›ls',
  '›git status --short\n',
  '›node -e "a(); b | c" >out 2>&1',
  '›"/opt/my tools/x" $(date);',
  '›cat <<END\na; b\nEND\n',
  'cat >f <<END\nls\nEND\n›python3 f # note',
  'cd sub && ›npm test',
  'PYTHONPATH=. >out ›pytest',
  'test -d x && ls x || ›mkdir x',
  'rm -rf "$x"; ›ls',
  'ls | cat',
  'ls; echo done',
  './run.sh',
  '~/x',
  'PATH=/x ls',
  'export PATH=/x:$PATH; ls',
  '! ls',
  'time ls',
  '(ls)',
  'for f in *; do wc "$f"; done',
  'echo "$(date)"',
  'echo `date`',
])('%j is plain, and starts a program', async (pattern) => {
  const plain = await read(pattern.replace('›', ''))
  expect(plain.startsProgram).toBe(true)
  expect(plain.lastProgram?.pos ?? -1).toBe(pattern.indexOf('›'))
})

test.each(['', 'A=1', 'echo a >f', '"echo" a', 'cd sub && pwd', '[ -d x ] && echo yes || echo no', 'echo $(pwd)'])(
  '%j is plain, and starts none',
  async (command) => expect(await read(command)).toEqual({ startsProgram: false }),
)

test.each([
  'ls &',
  '(ls &); ls',
  'echo $(ls &)',
  'ls > >(cat)',
  'coproc ls',
  'trap "echo bye" EXIT; ls',
  'exec >log; ls',
  'set -x; ls',
  'source env.sh && ls',
  'eval ls',
  'command trap : EXIT',
  'exec ls',
  'echo `ls &`',
  'f() { :; }; f',
  'module load x; ls',
  '$x a',
  'tr?p : EXIT',
  '{trap,:} EXIT',
  'ls "(open',
])('%j is not plain', async (command) => expect(await read(command)).toBeUndefined())

test.skipIf(process.platform === 'win32')("knows all of real bash's builtins and keywords", () => {
  const names = execFileSync(BASH, ['--norc', '-c', 'compgen -b -k'], { encoding: 'utf8' }).trim().split('\n')
  expect(names).toContain('cd')
  expect(names.filter((name) => !isBuiltin(name))).toEqual([])
})

test.skipIf(process.platform === 'win32')('in real bash, exec changes nothing', async () => {
  const piece = fc.constantFrom(
    ...' \n;#\'"\\|()',
    '\n/bin/echo',
    '; /bin/echo',
    ' && /bin/echo',
    ' || A=1 /bin/echo',
    '; false',
    ' <<E',
    '\nE\n',
    '\\\n',
    ' 中',
    ' $?',
    ' "b; c"',
    ' $(echo e)',
    ' 2>&1',
    ' <absent',
    '\r\n',
    " $'\\''",
  )
  const commands = await fc.sample(fc.string({ unit: piece, maxLength: 7 }), { seed: 5, numRuns: 900 })
  const run = (text: string) => {
    const { stdout, status } = spawnSync(BASH, ['-f', '-c', 'eval "$1"', 'bash', text], {
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    return [String(stdout), status]
  }
  let inLists = 0
  for (const command of new Set(commands.map((rest) => `/bin/echo${rest}`))) {
    const { name, pos } = (await read(command))?.lastProgram ?? {}
    if (name !== '/bin/echo') continue
    expect(run(`${command.slice(0, pos)}exec ${command.slice(pos)}`), command).toEqual(run(command))
    if (pos > 0) inLists++
  }
  expect(inLists).toBeGreaterThan(50)
})
