import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { deepHost } from './deep-host.ts'

const SEED = 7
const FIXTURES = join(import.meta.dirname, '..', 'fixtures', 'state')

function plant(path: string, content: string | Uint8Array) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
}

describe.each(['0.1', '0.2'] as const)('DSH %s', (generation) => {
  test('opens the records of format version 1', async () => {
    const { host, load, recordPath, addTool } = await deepHost({ generation })
    addTool('pdf_reader', 'Read a PDF.', () => 'page')
    await load({ deepMode: false })
    for (const folder of ['deep-mode', 'deep-tools'])
      plant(recordPath(folder, 'old'), readFileSync(join(FIXTURES, folder, 'version-1.json')))
    const agent = await host.createAgent({ id: 'old' })
    expect((await host.command(agent, '/deep')).text).toContain('Loaded tools: fast_grep.\nDisabled tools: pdf_reader.')
    await host.call(agent, 'flaky', { fail: 'fault' })
    expect((await host.call(agent, 'flaky', {})).text).toContain('is disabled')
  })

  test('a fork keeps what it had at the fork, whatever its source meets later', async () => {
    const { host, load } = await deepHost({ generation })
    await load()
    const source = await host.createAgent()
    host.request(source)
    const fork = await host.fork(source)
    await host.call(source, 'flaky', { fail: 'broken' })
    const resumed = await host.resume(fork)
    expect(host.snapshot(resumed).tools).toHaveProperty('deep_ptc_tools')
    expect((await host.call(resumed, 'flaky', {})).text).toBe('fine')
  })

  test('a subagent is off when its parent is', async () => {
    const { host, load } = await deepHost({ generation })
    const unload = await load({ deepMode: false })
    const parent = await host.createAgent()
    host.request(parent)
    await unload()
    await load()
    expect(host.snapshot(await host.createSubagent(parent)).tools).not.toHaveProperty('deep_ptc_tools')
  })

  test('unloading leaves nothing on the agent or the host', async () => {
    const { host, load } = await deepHost({ generation })
    const agent = await host.createAgent()
    const before = [host.snapshot(agent), host.listeners()]
    const unload = await load()
    expect(host.snapshot(agent).tools).toHaveProperty('deep_ptc_tools')
    await unload()
    expect([host.snapshot(agent), host.listeners()]).toEqual(before)
  })

  test('stands down, and says why, beside a plugin that has the same tool', async () => {
    const { host, load, addTool } = await deepHost({ generation })
    addTool('deep_ptc_tools', 'A rival.', () => 'rival')
    await load()
    const agent = await host.createAgent()
    expect((await host.call(agent, 'deep_ptc_tools', {})).text).toBe('rival')
    expect(await host.command(agent, '/deep')).toEqual({
      kind: 'error',
      text: 'Deep mode is off in this conversation: another plugin already offers deep_ptc_tools.',
    })
  })
})

test('any run of results, resets, reloads, resumes and forks disables a tool exactly when the rules say', async () => {
  const { host, load } = await deepHost()
  let unload = await load()
  const step = fc.constantFrom(
    'fault',
    'fault',
    'fault',
    'broken',
    'answer',
    'success',
    'reset',
    'reload',
    'resume',
    'fork',
  )
  let time = Date.now()
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 14, size: 'max' }), async (steps) => {
      // On 0.2 a fork finds its source by the millisecond of the first request.
      await expect.poll(Date.now, { interval: 1 }).toBeGreaterThan(time)
      let agent = await host.createAgent()
      host.request(agent)
      time = Date.now()
      let inARow = 0
      let hasWorked = false
      const wanted: boolean[] = []
      const refused: boolean[] = []
      let hasForked = false
      for (const name of [...steps, 'success']) {
        if (name === 'reset') {
          await host.command(agent, '/deep-ptc-reset-tools')
          inARow = 0
        } else if (name === 'reload') {
          await unload()
          unload = await load()
        } else if (name === 'fork' && !hasForked) {
          agent = await host.fork(agent)
          hasForked = true
        } else if (name === 'resume' || name === 'fork') agent = await host.resume(agent)
        else {
          const { text } = await host.call(agent, 'flaky', name === 'success' ? {} : { fail: name })
          refused.push(text.includes('is disabled'))
          wanted.push(inARow >= 3)
          if (inARow >= 3) continue
          inARow = { success: 0, answer: inARow, fault: hasWorked ? inARow : inARow + 1, broken: 3 }[name]
          hasWorked ||= name === 'success'
        }
      }
      await Promise.all(host.ctx.get('agents').list().map(host.disposeAgent))
      expect(refused).toEqual(wanted)
    }),
    { seed: SEED, numRuns: 60 },
  )
})

test('no damage to either record blocks a conversation', async () => {
  const { host, load, recordPath } = await deepHost()
  await load()
  const whole = readFileSync(join(FIXTURES, 'deep-tools', 'version-1.json'), 'utf8').replaceAll('flaky', 'other')
  const entry = fc.record({ tool: fc.jsonValue(), inARow: fc.jsonValue(), disabled: fc.jsonValue() })
  const damage = fc.oneof(
    fc.uint8Array(),
    fc.nat(whole.length - 1).map((length) => whole.slice(0, length)),
    fc
      .record({
        version: fc.constantFrom(1, 1, 2),
        enabled: fc.jsonValue(),
        loaded: fc.oneof(fc.jsonValue(), fc.array(fc.string())),
        failures: fc.oneof(fc.jsonValue(), fc.array(fc.oneof(entry, fc.jsonValue()))),
      })
      .map((record) => JSON.stringify(record)),
  )
  await fc.assert(
    fc.asyncProperty(fc.constantFrom('deep-mode', 'deep-tools'), damage, async (folder, content) => {
      const first = await host.createAgent()
      host.request(first)
      plant(recordPath(folder, first.id), content)
      const agent = await host.resume(first)
      expect((await host.call(agent, 'flaky', {})).text).toBe('fine')
      expect((await host.command(agent, '/deep')).text).toMatch(folder === 'deep-tools' ? /is on in/ : /conversation\./)
      await host.disposeAgent(agent)
    }),
    { seed: SEED, numRuns: 100 },
  )
})

test('a result that outlives the plugin does not overwrite the next record', async () => {
  const { host, load, addTool } = await deepHost()
  const { promise, reject } = Promise.withResolvers()
  let hasStarted = false
  addTool('slow', 'Takes a while.', () => ((hasStarted = true), promise))
  const unload = await load()
  const agent = await host.createAgent()
  const call = host.call(agent, 'slow', {})
  await expect.poll(() => hasStarted).toBe(true)
  await unload()
  await load()
  await host.call(agent, 'flaky', { fail: 'broken' })
  reject(new Error('cannot get property "x" without inject'))
  await call
  expect((await host.command(await host.resume(agent), '/deep')).text).toContain(
    'Disabled tools: flaky (its code or installation is broken).',
  )
})
