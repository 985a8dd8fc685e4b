import { expect, test } from 'vitest'
import { mayUpsetLoops } from '../../src/command/outer-loops.ts'
import { parseCommand } from '../../src/command/syntax.ts'

test.each([
  ['cat <<E\n', '$( '],
  ['cat ', '<<E '],
  ['', 'a b;'],
])('the parser gives up on a megabyte of %j%j, and lets other work run meanwhile', async (head, piece) => {
  let hasOtherWorkRun = false
  setImmediate(() => (hasOtherWorkRun = true))
  expect(await parseCommand(head + piece.repeat(1_000_000 / piece.length))).toBeUndefined()
  expect(hasOtherWorkRun).toBe(true)
})

test('an ordinary long command is parsed, and only once', async () => {
  const command = `cat >file <<'E'\n${'a line\n'.repeat(1000)}E\nls`
  const syntax = await parseCommand(command)
  expect(syntax.script.commands).toHaveLength(2)
  expect(await parseCommand(command)).toBe(syntax)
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
  ['set -e; head -n 1 file', false],
])('whether %j may upset a loop around it is %s', async (command, expected) => {
  expect(await mayUpsetLoops(command)).toBe(expected)
})
