import { expect, test } from 'vitest'
import { hintFor } from '../../src/command/hints/hints.ts'

test.each([
  ['python3 a.py', 127, 'bash: line 1: python3: command not found', /no Python/],
  ['pip list', 127, 'ash: eval: line 1: pip: not found', /no Python/],
  ['bash -c "python3 a.py"', 49, '\n', /stub/],
  ['cargo build', 101, "= note: link: extra operand 'a.o'", /MSVC/],
  ['tar xf a.zip', 2, 'tar: This does not look like a tar archive', /GNU tar/],
])('%s gets a note, on Windows only', (command, exitCode, output, note) => {
  const failure = { command, exitCode, output, isOnWindows: true, hasPwsh: false, isConfined: false }
  expect(hintFor(failure)).toMatch(note)
  expect(hintFor({ ...failure, isOnWindows: false }) ?? '').not.toMatch(note)
})
