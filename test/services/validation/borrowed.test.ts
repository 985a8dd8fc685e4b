import { expect, test } from 'vitest'
import { checkArguments } from '../../../src/services/validation/arguments.ts'

const PARAMETERS = ['command', 'timeoutMs', 'workdir', 'run_in_background']

test.each([
  [{ cwd: 'app' }, 'cwd is not a parameter of this tool; use workdir.'],
  [{ working_directory: 'app' }, 'use workdir'],
  [{ workDir: 'app' }, 'use workdir'],
  [{ timeout: 500 }, 'use timeoutMs, in milliseconds'],
  [{ timeout_ms: 500 }, 'use timeoutMs'],
  [{ is_background: true }, 'use run_in_background'],
  [{ env: { A: '1' } }, 'NAME=value program'],
  [{ stdin: 'y' }, 'here-document'],
  [{ command: undefined, cmd: 'ls' }, 'use command'],
  [{ cwd: 'a', timeout: 1 }, /use workdir.*use timeoutMs.*Nothing was run/],
])('%j is refused', (more, message) => {
  expect(() => checkArguments({ command: 'ls', ...more }, PARAMETERS)).toThrow(message)
})

test('a parameter that the tool lacks is not recommended', () => {
  expect(() => checkArguments({ command: 'ls', cwd: 'app' }, ['command'])).toThrow('start the command with cd')
})

test('what asks for nothing is let through', () => {
  const idle = { cwd: '', env: {}, timeout: null, background: false, explanation: 'why' }
  expect(checkArguments({ command: 'ls', ...idle }, PARAMETERS).command).toBe('ls')
})
