import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { FETCH_TRANSPORT, RPC_CHANNEL } from '../../src/shared/routes.ts'
import { FULL, GENERATIONS, pluginHost, type Options } from './plugin-host.ts'

const fixture = (folder: string) => join(import.meta.dirname, '../fixtures/state', folder, 'version-1.json')

describe.each(GENERATIONS)('DSH %s', (generation) => {
  async function start(options: Options = {}, preset?: 'ptc') {
    const plugin = await pluginHost({ generation, mode: FULL, ...options })
    const { host } = plugin
    const agent = await host.createAgent({ preset })
    const callIds: string[] = []
    host.ctx.on('tools/execute', (call, next) => (callIds.push(call.callId), next()))
    async function factsOf(callId = callIds.at(-1)) {
      const request = { sessionId: agent.id, callId }
      if (generation === '0.1') return (await host.rpc(RPC_CHANNEL, 'call', request)).value.facts
      const response = await host.fetch(FETCH_TRANSPORT.path('call'), { method: 'POST', body: JSON.stringify(request) })
      return (await response.json()).value.facts
    }
    return {
      ...plugin,
      agent,
      factsOf,
      fileOf: (folder: string) => join(plugin.stateFolder, folder, `${agent.id}.json`),
    }
  }

  test.each([
    [FULL, true],
    ['workspace-write', false],
  ] as const)('under %s a result says where and how it ran, and nothing else is kept', async (mode, unsandboxed) => {
    const { agent, run, factsOf } = await start({ platform: 'linux', mode })
    expect((await run(agent, 'x')).meta).toEqual({ cwd: '/work', unsandboxed, exitCode: 0, signal: null })
    expect(await factsOf()).toBeNull()
  })

  test('a cancelled call is marked, and one that was refused is not', async () => {
    const { agent, run, commands, factsOf } = await start()
    const cancel = new AbortController()
    const result = run(agent, 'hold', {}, cancel.signal)
    await expect.poll(() => commands, { interval: 1 }).toHaveLength(1)
    expect(await factsOf()).toMatchObject({ activity: 'running', unsandboxed: true })
    cancel.abort()
    expect(await result).toMatchObject({ isError: true, meta: { unsandboxed: true } })
    expect((await run(agent, 'x', { workdir: 'nowhere' })).meta).toBeUndefined()
  })

  test("a job's end and a call inside a program outlast the plugin", async () => {
    const { agent, run, commands, factsOf, unload, load } = await start({}, 'ptc')
    await run(agent, 'x')
    await unload()
    await load()
    expect(await factsOf()).toMatchObject({ cwd: 'C:\\work', unsandboxed: true, exitCode: 0 })

    const { jobId } = (await run(agent, 'hold', { run_in_background: true })).value
    await expect.poll(() => commands, { interval: 1 }).toHaveLength(2)
    expect(await factsOf()).toMatchObject({ jobId, activity: 'running' })
    commands[1].end(4)
    await expect.poll(() => factsOf()).toEqual({ cwd: 'C:\\work', unsandboxed: true, jobId, exitCode: 4, signal: null })
  })

  test("version 1 of the calls and of a conversation's pick opens", async () => {
    const { agent, factsOf, fileOf, unload, load, why } = await start()
    await unload()
    for (const folder of ['calls', 'shell-picks']) cpSync(fixture(folder), fileOf(folder))
    await load()
    expect(await factsOf('call-1')).toEqual(JSON.parse(readFileSync(fixture('calls'), 'utf8')).calls[0][1])
    expect(await why(agent)).toContain('Shell: WSL bash')
  })
})
