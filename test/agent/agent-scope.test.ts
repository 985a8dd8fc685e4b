import { describe, expect, test } from 'vitest'
import { DisposerStack } from '../../src/base/disposers.ts'
import { FULL, GENERATIONS, pluginHost, settle } from '../tools/plugin-host.ts'

const EVERYTHING = { runShellTool: true, sleepGuard: true, foregroundSeconds: 10 }
const SET_UPS = [
  { platform: 'win32', mode: FULL, dialect: 'bash' },
  { platform: 'win32', mode: 'workspace-write', dialect: 'wsl' },
  { platform: 'linux', mode: 'workspace-write', dialect: 'bash' },
  { platform: 'linux', mode: 'read-only', dialect: 'zsh' },
] as const

describe.each(GENERATIONS)('DSH %s', (generation) => {
  test.each(SET_UPS)('$dialect on $platform: a failure at any step leaves the agent as it was', async (setUp) => {
    const { platform, mode, dialect } = setUp
    const config = { dialect, ...EVERYTHING }
    const { host, load, why } = await pluginHost({ generation, platform, mode, config, isLoaded: false })
    const untouched = host.snapshot(await host.createAgent())
    await load()
    await settle()
    const idleListeners = host.listeners()
    const before = host.calls.length
    const swapped = await host.createAgent()
    const steps = host.calls.slice(before)
    expect(steps).toEqual(expect.arrayContaining(['tools.register', 'systemPrompt.section']))
    expect(host.snapshot(swapped)).not.toEqual(untouched)
    await host.disposeAgent(swapped)

    for (const [skip, step] of steps.entries()) {
      const fault = host.failOnce('*', { skip, error: new Error(`step ${skip} failed`) })
      const agent = await host.createAgent()
      expect(fault.fired).toBe(true)
      expect(host.snapshot(agent), step).toEqual(untouched)
      expect(host.listeners(), step).toEqual(idleListeners)
      expect(await why(agent)).toContain(`step ${skip} failed`)
      await host.disposeAgent(agent)
    }
    expect(host.warnings).toEqual([])
  })

  test('a failure at any step of a change of mode leaves pwsh, and the next turn only adds to it', async () => {
    const { host, turn, shellsOf } = await pluginHost({ generation, mode: FULL, config: EVERYTHING })
    async function startedAgent() {
      const agent = await host.createAgent()
      await turn(agent)
      return agent
    }
    const sample = await startedAgent()
    const before = host.calls.length
    host.setMode(sample, FULL)
    const steps = host.calls.slice(before)
    expect(steps).not.toEqual([])

    for (const skip of steps.keys()) {
      const agent = await startedAgent()
      host.failOnce('*', { skip })
      host.setMode(agent, FULL)
      expect(shellsOf(agent)).toBe('pwsh')
      expect(Object.keys(host.snapshot(agent).sections)).toEqual(['tool:pwsh'])
      await turn(agent)
      expect(shellsOf(agent)).toBe('bash* pwsh run_shell*')
    }
  })

  test('a swap that fails at the first request comes with the next turn, beside the pwsh that was seen', async () => {
    const { host, turn, shellsOf } = await pluginHost({ generation, mode: FULL })
    const agent = await host.createAgent()
    host.failOnce('tools.restrict')
    await turn(agent)
    expect(shellsOf(agent)).toBe('pwsh')
    await turn(agent)
    expect(shellsOf(agent)).toBe('bash* pwsh')
  })

  test("an agent's end takes its listeners, and its waiting and running shells", async () => {
    const { host, run, clock, commands } = await pluginHost({ generation, mode: FULL, config: EVERYTHING })
    const idleListeners = host.listeners()
    const agent = await host.createAgent()
    await run(agent, 'hold', { run_in_background: true })
    await run(agent, 'x')
    await clock.advance(100)
    const alive = () => host.spawns.filter(({ child }) => child.alive()).length
    expect([commands.length, alive()]).toEqual([2, 2])
    await host.disposeAgent(agent)
    await expect.poll(alive).toBe(0)
    expect(host.listeners()).toEqual(idleListeners)
  })
})

test('a stack undoes each step once, in reverse, and goes on past one that throws', () => {
  const seen = []
  const stack = new DisposerStack((error) => seen.push(error))
  stack.push(() => seen.push('first'))
  stack.push(() => {
    throw 'second'
  })
  const undoEarly = stack.push(() => seen.push('early'))
  stack.push(() => seen.push('last'))
  undoEarly()
  stack.unwind()
  undoEarly()
  stack.unwind()
  expect(seen).toEqual(['early', 'last', 'second', 'first'])
})
