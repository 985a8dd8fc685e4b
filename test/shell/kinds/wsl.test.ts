// The stand-in starts this computer's bash out of the host's reach, as WSL does.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createPlugin } from '../../../src/index.ts'
import { createFakeHost } from '../../doubles/index.ts'
import { fakeWindows, WSL } from '../../doubles/machine.ts'
import { uniqueSleep } from '../../support/processes.ts'

describe.skipIf(process.platform === 'win32').each(['0.1', '0.2'] as const)('WSL on DSH %s', (generation) => {
  async function open(config: object = {}) {
    const home = mkdtempSync(join(tmpdir(), 'wsl-'))
    const standIn = { distributions: { Ubuntu: { PATH: process.env.PATH, HOME: home } } }
    const host = await createFakeHost({
      generation,
      platform: 'win32',
      mode: 'danger-full-access',
      cwd: '\\\\wsl.localhost\\Ubuntu\\',
      env: { WSL_STAND_IN: JSON.stringify(standIn) },
      programs: { [WSL]: [process.execPath, join(import.meta.dirname, '../../fixtures/wsl/wsl.cjs')] },
    })
    onTestFinished(async () => {
      await host.dispose()
      rmSync(home, { recursive: true })
    })
    await host.load(createPlugin(fakeWindows({ DSH_HOME: home }).installWsl().overrides), { dialect: 'wsl', ...config })
    const agent = await host.createAgent()
    const run = (command: string, options = {}) => host.call(agent, 'bash', { description: 'Run', command }, options)
    return { host, agent, run }
  }

  test.each(['never', 'always'])('a cancel ends the Linux processes, persistent: %s', async (persistent) => {
    const { run } = await open({ persistent })
    const [sleep, cancel] = [uniqueSleep(), new AbortController()]
    const call = run(`${sleep.command} | (trap '' TERM; ${sleep.command})`, { signal: cancel.signal })
    await expect.poll(sleep.count, { timeout: 20_000 }).toBe(2)
    cancel.abort()
    expect((await call).isError).toBe(true)
    await expect.poll(sleep.count, { timeout: 5000 }).toBe(0)
  })

  test('a cancel that comes before the shell is heard from ends them too', async () => {
    const { host, run } = await open({ prestart: false })
    await run('true')
    const [sleep, cancel, spawnsBefore] = [uniqueSleep(), new AbortController(), host.spawns.length]
    const call = run(`${sleep.command} | ${sleep.command}`, { signal: cancel.signal })
    while (host.spawns.length === spawnsBefore) await nextTurn()
    // Without a turn of the event loop, so the acknowledgement stays unread.
    const deadline = Date.now() + 20_000
    while (sleep.count() < 2) expect(Date.now()).toBeLessThan(deadline)
    cancel.abort()
    expect((await call).isError).toBe(true)
    await expect.poll(sleep.count, { timeout: 5000 }).toBe(0)
  })

  test('an orphan that holds the pipes ends with the agent', async () => {
    const { host, agent, run } = await open()
    const sleep = uniqueSleep()
    expect((await run(`${sleep.command} & echo up`)).text).toMatch(/^up\n\[note: a child/)
    await expect.poll(sleep.count, { timeout: 5000 }).toBe(1)
    await host.disposeAgent(agent)
    await expect.poll(sleep.count, { timeout: 5000 }).toBe(0)
  })
})
