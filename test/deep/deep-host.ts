import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { createPlugin } from '../../src/index.ts'
import { createFakeHost, type HostOptions } from '../doubles/index.ts'
import { textTool } from '../fixtures/deep/define.ts'

/** A fake DSH with the plugin tool `flaky`, which throws its `fail` argument. `load()` mounts us in deep mode. */
export async function deepHost(options: HostOptions = {}) {
  const home = mkdtempSync(join(tmpdir(), 'deep-'))
  const host = await createFakeHost({ spawn: 'record', ...options })
  onTestFinished(async () => {
    await host.dispose()
    rmSync(home, { recursive: true, force: true, maxRetries: 3 })
  })

  const timers = new Map<() => void, number>()
  const clock = {
    now: Date.now,
    after(delayMs: number, callback: () => void) {
      timers.set(callback, delayMs)
      return () => void timers.delete(callback)
    },
  }
  const plugin = createPlugin({ environment: { DSH_HOME: home }, clock })
  const addTool = (...definition: Parameters<typeof textTool>) =>
    host.ctx.get('tools').register(textTool(...definition))
  addTool('flaky', 'Fetch a stock quote.', ({ fail }) => (fail ? Promise.reject(new Error(FAILURES[fail])) : 'fine'))

  return {
    host,
    timers,
    addTool,
    load: (config: object = {}) => host.load(plugin, { dialect: 'host', deepMode: true, ...config }),
    recordPath: (folder: string, id: string) => join(home, 'shell-switch', folder, `${id}.json`),
  }
}

const FAILURES = {
  fault: 'socket hang up',
  broken: 'cannot get property "quotes" without inject',
  answer: 'Permission denied',
}
