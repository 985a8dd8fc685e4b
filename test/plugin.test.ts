import { describe, expect, test } from 'vitest'
import { FULL, GENERATIONS, pluginHost } from './tools/plugin-host.ts'

describe.each(GENERATIONS)('DSH %s', (generation) => {
  test.each(['dsh', 'upstream'] as const)("mounts on %s's cordis, and unloading leaves no trace", async (cordis) => {
    const { host, load, run, shellsOf } = await pluginHost({ generation, cordis, mode: FULL, isLoaded: false })
    const earlier = await host.createAgent()
    const before = { agent: host.snapshot(earlier), listeners: host.listeners() }
    for (let round = 0; round < 2; round++) {
      const unload = await load()
      expect(shellsOf(earlier)).toBe('bash*')
      expect((await run(earlier, 'x')).text).toBe('ran\n')
      expect(await host.ctx.get('shellDiscovery').resolve()).toMatchObject({ shell: { kind: 'git-bash' } })
      await unload()
      expect({ agent: host.snapshot(earlier), listeners: host.listeners() }).toEqual(before)
      expect(host.ctx.get('shellDiscovery')).toBeUndefined()
    }
    expect(host.warnings).toEqual([])
  })

  test('the first agent gets its shell while the slow probes still hang', async () => {
    const overrides = { programs: { run: () => new Promise<never>(() => {}) } }
    const { host, shellsOf } = await pluginHost({ generation, mode: FULL, overrides })
    expect(shellsOf(await host.createAgent())).toBe('bash*')
  })

  test('a bash that only the registry knows reaches an agent that has not begun', async () => {
    const { host, machine, load, shellsOf } = await pluginHost({ generation, mode: FULL, isLoaded: false })
    machine.remove('C:\\Program Files').remove('C:\\msys64').remove('C:\\cygwin64').installGit('D:\\Odd')
    machine.registry['HKLM\\SOFTWARE\\GitForWindows'] = { InstallPath: 'D:\\Odd' }
    const agent = await host.createAgent()
    await load()
    await expect.poll(() => shellsOf(agent)).toBe('bash*')
  })

  test.each(['subprocess', 'shell', 'systemPrompt'])('a host without %s is reported as unsupported', async (seam) => {
    const { host, shellsOf, why, log } = await pluginHost({ generation, mode: FULL, without: [seam] })
    const agent = await host.createAgent()
    expect(shellsOf(agent)).toBe('pwsh')
    expect(await why(agent)).toContain(`not supported: it lacks ${seam}`)
    await expect.poll(log).toContain('unsupported-host')
  })

  test.each(['jobs', 'settings', 'connection', 'commands', 'shellEnv', 'approval', 'agents'])(
    'a host without %s still runs commands',
    async (service) => {
      const { host, run } = await pluginHost({ generation, mode: FULL, without: [service] })
      expect((await run(await host.createAgent(), 'x')).text).toBe('ran\n')
    },
  )

  test('no failure of the host during the load escapes, or leaves an agent without a shell', async () => {
    const { host, load, shellsOf } = await pluginHost({ generation, mode: FULL, isLoaded: false })
    const agent = await host.createAgent()
    const before = host.calls.length
    const unloadSample = await load()
    const steps = host.calls.slice(before)
    await unloadSample()
    for (const skip of steps.keys()) {
      const fault = host.failOnce('*', { skip })
      const unload = await load()
      expect(fault.fired).toBe(true)
      expect(shellsOf(agent)).toBeOneOf(['bash*', 'pwsh'])
      await unload()
      expect(shellsOf(agent)).toBe('pwsh')
    }
  })

  test('a broken override leaves DSH as it is', async () => {
    const { host, shellsOf } = await pluginHost({ generation, mode: FULL, overrides: { nonsense: 1 } as any })
    expect(shellsOf(await host.createAgent())).toBe('pwsh')
  })
})
