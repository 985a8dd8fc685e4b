import { expect, test } from 'vitest'
import { fakeWindows, GIT_BASH } from '../../doubles/machine.ts'
import { run } from './run.ts'

test('discover lists what is usable and what is not', async () => {
  const { exitCode, stdout } = await run(['discover'], fakeWindows().installGit().installWsl())
  expect(stdout).toContain(
    `Usable, best first:\n  ${GIT_BASH}  (Git Bash, from known-folder)\nRejected:\n  C:\\Windows\\System32\\bash.exe starts WSL`,
  )
  expect(exitCode).toBe(0)
})

test('discover fails where there is no bash, and says what to install', async () => {
  expect(await run(['discover'], fakeWindows())).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Install Git for Windows'),
  })
  expect(JSON.parse((await run(['discover', '--json'], fakeWindows())).stdout)).toEqual({
    candidates: [],
    rejected: [],
  })
})

test.each([
  [[], 'Usage:'],
  [['docter'], 'Did you mean doctor?'],
  [['doctor', '--url', 'ftp://localhost'], 'the address that DSH printed'],
  [['doctor', '--url', ''], 'the address that DSH printed'],
  [['doctor', '--url', '1', '--profile', 'web'], 'cannot be used with'],
])('%j is a usage error', async (args, message) => {
  expect(await run(args, fakeWindows())).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringContaining(message) })
})

test('--version prints the version', async () => {
  expect(await run(['--version'])).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+/) })
})
