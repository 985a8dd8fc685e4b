import { PassThrough } from 'node:stream'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { Channel } from '../../src/shell/channel.ts'
import { ShellProcess } from '../../src/shell/shell-process.ts'

test.each([true, false])('a kill waits for the first byte only where the start is fragile: %s', async (isFragile) => {
  const exit = Promise.withResolvers()
  const handle = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough(), done: exit.promise }
  const tree = { kill: vi.fn(() => exit.resolve({})), readExit: () => ({}) }
  const sandbox = { policy: undefined, confinement: undefined }
  const shell = new ShellProcess(handle as any, tree as any, sandbox, '', new Channel(() => true), isFragile)
  const killed = shell.kill()
  await nextTurn()
  expect(tree.kill).toHaveBeenCalledTimes(isFragile ? 0 : 1)
  handle.stdout.write('\n')
  await killed
  expect(tree.kill).toHaveBeenCalledOnce()
})
