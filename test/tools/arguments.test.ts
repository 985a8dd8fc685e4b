import { expect, test } from 'vitest'
import { FULL, pluginHost } from './plugin-host.ts'

const MEGABYTE = 1024 * 1024

test.each([
  [{ command: ' ' }, 'invalid command: expected a non-empty string'],
  [{ command: ['ls'] }, 'invalid command: expected a non-empty string'],
  [{ command: 'a\0b' }, 'cannot take a NUL'],
  [{ command: '中'.repeat(MEGABYTE / 2) }, `it is 1572864 bytes and the limit is ${MEGABYTE}`],
  [{ description: null }, 'invalid description'],
  [{ timeoutMs: 0 }, 'invalid timeoutMs: expected a positive number, got 0'],
  [{ timeoutMs: '5000' }, 'got "5000"'],
  [{ workdir: 7 }, 'invalid workdir: expected a path, got 7'],
  [{ workdir: 'x'.repeat(100_000) }, 'invalid workdir: expected a path'],
  [{ workdir: 'gone' }, 'workdir "gone" (C:\\work\\gone) does not exist'],
  [{ workdir: 'C:\\Windows\\System32\\wsl.exe' }, 'is not a directory'],
  [{ run_in_background: 'false' }, 'expected true or false, got "false"'],
  [{ sandbox_permissions: FULL, justification: 7 }, 'invalid justification'],
  [{ sandbox_permissions: 'root', justification: 'y' }, `expected workspace-write or ${FULL}, got "root"`],
  [{ justification: 'y' }, 'only valid together with sandbox_permissions'],
])('bad arguments %# are refused before anything starts', async (args, cause) => {
  const { host, run } = await pluginHost({ mode: FULL })
  const { isError, text } = await run(await host.createAgent(), 'x', args)
  expect([isError, text.length < 500, host.spawns.length]).toEqual([true, true, 0])
  expect(text).toContain(cause)
})

test.each([null, 'ls', ['ls']])('%j is no object of arguments', async (args) => {
  const { host } = await pluginHost({ mode: FULL })
  expect((await host.call(await host.createAgent(), 'bash', args)).text).toContain('expected an object')
})

test.each(['standard', 'minimal'] as const)('in the %s preset, blanks count as absent', async (preset) => {
  const { host, run } = await pluginHost({ mode: FULL })
  const agent = await host.createAgent({ preset })
  for (const blank of [null, '', ' ']) {
    const names = ['workdir', 'timeoutMs', 'run_in_background', 'sandbox_permissions', 'justification']
    expect((await run(agent, 'x', Object.fromEntries(names.map((name) => [name, blank])))).text).toBe('ran\n')
  }
})

test.each([{ workdir: 'sub' }, { run_in_background: true }])('the minimal preset does not ignore %j', async (args) => {
  const { host, run } = await pluginHost({ mode: FULL })
  expect((await run(await host.createAgent({ preset: 'minimal' }), 'x', args)).text).toContain('is not available')
})

test("timeoutMs has the host's default and cap", async () => {
  const { host, run } = await pluginHost({ mode: FULL, timeoutMs: 4321 })
  const agent = await host.createAgent()
  expect((await run(agent, 'x')).value.timeoutMs).toBe(4321)
  expect((await run(agent, 'x', { timeoutMs: 1e12 })).value.timeoutMs).toBe(600_000)
})
