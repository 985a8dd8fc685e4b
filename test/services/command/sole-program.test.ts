import { execFileSync, spawnSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { SHELL_KINDS } from '../../../src/services/kinds/kinds.ts'

const programOf = async (command: string, kind = 'bash') => (await SHELL_KINDS[kind].prepare(command)).soleProgram

test.each([
  ['ls', 'ls'],
  ['git status --short\n', 'git'],
  ['./run.sh "$HOME" *.txt # note', './run.sh'],
  ['node -e "a(); b | c" >out 2>&1', 'node'],
  ['"/opt/my tools/x" $(date);', '/opt/my tools/x'],
  ['cat <<END\na; b\nEND\n', 'cat'],
])('%j is one program', async (command, program) => {
  expect(await programOf(command)).toBe(program)
})

test.each([
  '',
  ' ls',
  '# note\nls',
  'A=1 ls',
  'A=1',
  'a[1 ]=2',
  '>out ls',
  '$x a',
  '~/x',
  'l?',
  '{a,b} c',
  '-l',
  '%1',
  'ls &',
  'ls; ls',
  'ls\nls',
  'ls # note\nls',
  'ls | cat',
  'ls && ls',
  '(ls)',
  '! ls',
  'time ls',
  'f () { ls; }',
  'echo a',
  '"echo" a',
  '\\cd /',
  'ls "(open',
])('%j is not', async (command) => {
  expect(await programOf(command)).toBeUndefined()
})

test('a wrapped program is not started directly', async () => {
  expect(await programOf('cmd /c dir', 'git-bash')).toBeUndefined()
  expect(await programOf('cmd /c dir', 'cygwin')).toBe('cmd')
  expect(await programOf('node /c/p/a.js 2>nul', 'git-bash')).toBe('node')
})

test('zsh is never handed a program to exec', async () => {
  expect(await programOf('ls -l', 'zsh')).toBeUndefined()
})

test.skipIf(process.platform === 'win32')("none of real bash's builtins and keywords is a program", async () => {
  const names = execFileSync('bash', ['--norc', '-c', 'compgen -b -k'], { encoding: 'utf8' }).trim().split('\n')
  expect(names).toContain('cd')
  expect((await Promise.all(names.map((name) => programOf(`${name} x`)))).filter(Boolean)).toEqual([])
})

test.skipIf(process.platform === 'win32')('in real bash, exec changes nothing', async () => {
  const shell = 'bash'
  const piece = fc.constantFrom(...' \t\n;#\'"\\|()', ' a', ' $0', ' "b; c"', '&&', 'echo d', ' $(echo e)', ' 2>&1')
  const commands = await fc.sample(fc.string({ unit: piece, maxLength: 5 }), { seed: 5, numRuns: 800 })
  const run = (text: string) => {
    const { stdout, status } = spawnSync(shell, ['-f', '-c', 'eval "$1"', shell, text], {
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    return [String(stdout), status]
  }
  let compared = 0
  for (const command of new Set(commands.map((rest) => `/bin/echo${rest}`))) {
    if ((await programOf(command, shell)) !== '/bin/echo') continue
    expect(run(`exec ${command}`), command).toEqual(run(command))
    compared++
  }
  expect(compared).toBeGreaterThan(20)
})
