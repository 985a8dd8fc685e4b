import { expect, test, vi } from 'vitest'
import { analyse } from '../../src/command/analysis.ts'
import { mayExit, mayUpsetLoops } from '../../src/command/shell-effects.ts'
import { fitted, PROTECTION } from './fitting.ts'

test.each([
  ['cat <<E\n', '$( '],
  ['cat ', '<<E '],
  ['', 'a b;'],
])('the parser gives up on a megabyte of %j%j, and lets other work run meanwhile', async (head, piece) => {
  let hasOtherWorkRun = false
  setImmediate(() => (hasOtherWorkRun = true))
  expect((await analyse(head + piece.repeat(1_000_000 / piece.length))).unread).toBe('too-large')
  expect(hasOtherWorkRun).toBe(true)
})

test('an ordinary long command is parsed, and only once', async () => {
  const command = `cat >file <<'E'\n${'a line\n'.repeat(1000)}E\nls`
  const analysis = await analyse(command)
  expect(analysis.script.commands).toHaveLength(2)
  expect(await analyse(command)).toBe(analysis)
})

test.each([
  ['while :; do break; done', false],
  ['for a in 1; do until false; do continue 2; done; done', false],
  ["python - <<'E'\nbreak\nE", false],
  ['break', true],
  ['for a in 1; do break 2; done', true],
  ['for a in 1; do break $n; done', true],
  ['eval "continue"', true],
  ['break\nif', true],
  ['set -e -n', true],
  ['kubectl set image -n x; echo "set -n"; set -- -n', false],
  ['c=break; $c', true],
  ["bash -c 'break'", false],
  ['set -e; head -n 1 file', false],
])('whether %j may upset a loop around it is %s', async (command, expected) => {
  expect(mayUpsetLoops(await analyse(command))).toBe(expected)
})

test('a slow clock changes nothing', async () => {
  const command = 'rm -rf "$d"\n'.repeat(500)
  let now = 0
  using _clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000))
  expect((await fitted(command, 'bash', { protection: PROTECTION })).text).toBe('__dsh_guard rm -rf "$d"\n'.repeat(500))
})

test('past the limit, the model is told what was not done', async () => {
  const command = 'rm -rf "$d"; node /a\n'.repeat(10_000)
  const { notes, prelude } = await fitted(command, 'msys', { protection: PROTECTION })
  expect(notes).toEqual([expect.stringContaining('safetyGuard saw only'), expect.stringContaining('went to MSYS2')])
  expect(prelude).toContain('__dsh_shadow rm')
  expect((await fitted(command, 'bash')).notes).toEqual([])
})

test.each([
  [
    'env -u A B=1 nice -n 5 timeout -s KILL "$t" xargs -rn 1 sudo -u root C:/Tools/Git.EXE x',
    'env nice timeout xargs sudo: git',
  ],
  ['xargs -n1 -I{} "$bin/rm" {}', 'xargs: rm'],
  ['command -v rm', ': command'],
  ['timeout /t 20', ': timeout'],
  ['env A=1', ': env'],
  ['nice $X rm', 'nice: undefined'],
  ['.venv\\Scripts\\python.exe', ': python'],
  ['env() { :; }; env rm', ': env'],
])('the launchers and the program of %j are %s', async (command, expected) => {
  const [{ launchers, program }] = (await analyse(command)).calls
  expect(`${launchers.map(({ name }) => name).join(' ')}: ${program}`).toBe(expected)
})

test.each([
  ['exit 3', true],
  ["eval 'exit'", true],
  ['echo exit; node -e "process.exit(1)"; echo ${x:?}', false],
])('whether %j may ask the shell to exit is %s', async (command, expected) => {
  expect(mayExit(await analyse(command))).toBe(expected)
})
