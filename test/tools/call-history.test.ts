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
    async function ask(operation: 'live' | 'stop', request: object) {
      if (generation === '0.1') return (await host.rpc(RPC_CHANNEL, operation, request)).value
      const response = await host.fetch(FETCH_TRANSPORT.path(operation), {
        method: 'POST',
        body: JSON.stringify(request),
      })
      return (await response.json()).value
    }
    const factsOf = async (id = callIds.at(-1)) =>
      (await ask('live', { subjects: [{ kind: 'call', sessionId: agent.id, id }] })).updates[0].value
    const stop = async (sessionId = agent.id) => (await ask('stop', { sessionId, callId: callIds.at(-1) })).wasRunning
    return {
      ...plugin,
      agent,
      factsOf,
      stop,
      fileOf: (folder: string) => join(plugin.stateFolder, folder, `${agent.id}.json`),
    }
  }

  test.each([
    [FULL, true],
    ['workspace-write', false],
  ] as const)('under %s a result says where and how it ran, and nothing else is kept', async (mode, unsandboxed) => {
    const { agent, run, factsOf } = await start({ platform: 'linux', mode })
    expect((await run(agent, 'x')).meta).toEqual({
      cwd: '/work',
      shell: 'bash',
      unsandboxed,
      exitCode: 0,
      signal: null,
    })
    expect(await factsOf()).toBeNull()
  })

  test('a cancelled call is marked, and one that was refused is not', async () => {
    const { agent, run, commands, factsOf } = await start()
    const cancel = new AbortController()
    const result = run(agent, 'hold', {}, cancel.signal)
    await expect.poll(() => commands, { interval: 1 }).toHaveLength(1)
    expect(await factsOf()).toMatchObject({ runningSince: expect.any(Number), unsandboxed: true })
    cancel.abort()
    expect(await result).toMatchObject({ isError: true, meta: { unsandboxed: true } })
    expect((await run(agent, 'x', { workdir: 'nowhere' })).meta).toBeUndefined()
  })

  test("a job's end and a call inside a program outlast the plugin", async () => {
    const { agent, run, commands, factsOf, fileOf, unload, load } = await start({}, 'ptc')
    await run(agent, 'x')
    await unload()
    await load()
    expect(await factsOf()).toMatchObject({ cwd: 'C:\\work', unsandboxed: true, exitCode: 0 })

    const { jobId } = (await run(agent, 'hold', { run_in_background: true })).value
    await expect.poll(() => commands, { interval: 1 }).toHaveLength(2)
    expect(await factsOf()).toMatchObject({ jobId, runningSince: expect.any(Number) })
    commands[1].end(4)
    const ended = { cwd: 'C:\\work', shell: 'Git Bash', unsandboxed: true, jobId, exitCode: 4, signal: null }
    await expect.poll(() => factsOf()).toEqual({ ...ended, label: 'hold', latest: expect.any(Object) })
    expect(JSON.parse(readFileSync(fileOf('calls'), 'utf8')).calls.at(-1)[1]).toEqual(ended)
  })

  test('a job can be ended after a reload of the plugin, and only through its own conversation', async () => {
    const { host, agent, run, commands, factsOf, stop, unload, load } = await start()
    await run(agent, 'hold', { run_in_background: true })
    await expect.poll(() => commands, { interval: 1 }).toHaveLength(1)
    await unload()
    await load()
    expect([await stop((await host.createAgent()).id), await stop('unknown')]).toEqual([false, false])
    expect(await factsOf()).toMatchObject({ runningSince: expect.any(Number), isStopping: false })
    expect(await stop()).toBe(true)
    await expect.poll(() => factsOf()).toMatchObject({ stopped: true })
    expect(await stop()).toBe(false)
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
