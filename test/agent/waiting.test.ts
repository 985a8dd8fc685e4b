import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createPlugin } from '../../src/index.ts'
import { createFakeHost, type HostOptions } from '../doubles/index.ts'

describe.each(['0.1', '0.2'] as const)('on DSH %s', (generation) => {
  async function setUp(config: object = {}, options: HostOptions = {}) {
    const home = mkdtempSync(join(tmpdir(), 'waiting-'))
    const host = await createFakeHost({ generation, home, ...options })
    onTestFinished(() => host.dispose().then(() => rmSync(home, { recursive: true })))
    // Long timers wait until the test fires them.
    const timers = new Map<() => void, number>()
    const after = (delayMs: number, callback: () => void) => {
      const timer = delayMs === 0 ? setTimeout(callback) : void timers.set(callback, delayMs)
      return () => void (clearTimeout(timer), timers.delete(callback))
    }
    const environment = { ...process.env, DSH_HOME: home }
    const plugin = createPlugin({ environment, platform: host.platform, clock: { now: Date.now, after } })
    const unload = await host.load(plugin, { dialect: 'host', ...config })
    const agent = await host.createAgent()
    const run = (command: string, more: object = {}, caller = agent) =>
      host.call(caller, host.shellTool, { description: 'Run', command, ...more })
    const timersOf = (delayMs: number) => [...timers].filter(([, ms]) => ms === delayMs).map(([fire]) => fire)
    return { host, agent, run, unload, timersOf }
  }

  describe('sleepGuard', () => {
    test.each([
      ['linux', 'sleep 6', 'sleep 5'],
      ['win32', 'Start-Sleep 6', 'Start-Job { Start-Sleep 6 }'],
    ] as const)("guards DSH's own tool on %s", async (platform, long, harmless) => {
      const { host, run } = await setUp({ sleepGuard: true }, { platform })
      const refused = await run(long)
      expect(refused.text).toMatch(/^Error: the command was not run: it pauses for 6 seconds/)
      expect(refused.text).toContain(`run_in_background: true in the ${host.shellTool} tool`)
      expect(host.hostToolCalls).toEqual([])
      await run(harmless)
      await run(long, { run_in_background: true })
      expect(host.hostToolCalls.map((call) => call.arguments.command)).toEqual([harmless, long])
    })

    test('is off by default, follows the setting in a running conversation, and ends with the plugin', async () => {
      const { host, run, unload } = await setUp()
      expect((await run('sleep 60')).isError).toBe(false)
      await host.ctx.get('settings').update('shell-switch', { sleepGuard: true })
      expect((await run('sleep 60')).isError).toBe(true)
      await unload()
      expect((await run('sleep 60')).isError).toBe(false)
    })

    test("reads run_shell as PowerShell where it runs in DSH's own shell on Windows", async () => {
      const { host, agent } = await setUp({ sleepGuard: true, runShellTool: true }, { platform: 'win32' })
      const { text } = await host.call(agent, 'run_shell', { command: 'Start-Sleep 30' })
      expect(text).toMatch(/pauses for 30 seconds.*in the pwsh tool/)
    })

    test.skipIf(process.platform === 'win32')('guards the zsh tool', async () => {
      const { host, agent } = await setUp({ sleepGuard: true, dialect: 'zsh' })
      const { text } = await host.call(agent, 'zsh', { description: 'Run', command: 'sleep 30' })
      expect(text).toMatch(/pauses for 30 seconds.*in the zsh tool/)
    })

    test('offers no jobs to an agent that has none', async () => {
      const { host, run } = await setUp({ sleepGuard: true })
      const { text } = await run('sleep 60', { run_in_background: true }, await host.createAgent({ preset: 'minimal' }))
      expect(text).toContain('a background process that writes to a file')
      expect(text).not.toMatch(/job|run_in_background/)
    })

    test('leaves other tools and bad arguments to the host', async () => {
      const { host, agent } = await setUp({ sleepGuard: true }, { platform: 'linux' })
      expect((await host.call(agent, 'read', { command: 'sleep 60' })).text).toBe('host read ran')
      expect((await host.call(agent, 'zsh', { command: 'sleep 60' })).text).toContain('unknown tool')
      expect((await host.call(agent, 'bash', { command: ['sleep 60'] })).text).toBe('host bash ran')
    })
  })

  describe("foregroundSeconds on DSH's own tool", () => {
    test.each(['linux', 'win32'] as const)(
      'shortens the timeout on %s only where that starts a job',
      async (platform) => {
        const { host, run } = await setUp({ foregroundSeconds: 10 }, { platform })
        for (const timeoutMs of [60_000, 2000, -1, 'soon']) await run('a', { timeoutMs })
        await run('a')
        await run('a', { run_in_background: true })
        expect(host.hostToolCalls.map((call) => call.arguments.timeoutMs)).toEqual(
          generation === '0.2'
            ? [10_000, 2000, -1, 'soon', 10_000, undefined]
            : [60_000, 2000, -1, 'soon', undefined, undefined],
        )
      },
    )

    test.each([
      ['the tool kills at its timeout', { promoteOnTimeout: false }],
      ['there are no jobs', { without: ['jobs'] }],
      ["the host's timeout is shorter", { timeoutMs: 8000 }],
    ])('changes nothing when %s', async (_why, options) => {
      const { host, run } = await setUp({ foregroundSeconds: 10 }, options)
      await run('a')
      expect(host.hostToolCalls[0].arguments).toEqual({ description: 'Run', command: 'a' })
    })

    test.skipIf(process.platform === 'win32')("leaves our own tool's timeout as it is", async () => {
      const { run } = await setUp({ foregroundSeconds: 10, dialect: 'bash' }, { mode: 'danger-full-access' })
      expect((await run('true', { timeoutMs: 60_000 })).value).toMatchObject({ exitCode: 0, timeoutMs: 60_000 })
    })

    test("follows the user's job limit, and a reviewer sees the call as the model wrote it", async () => {
      const { host, agent, run } = await setUp({ foregroundSeconds: 10 }, { maxConcurrentJobsPerOwner: 2 })
      const reviewed: unknown[] = []
      host.ctx.on('tools/pre-execute', (call, next) => (reviewed.push(call.arguments.timeoutMs), next()))
      await run('a')
      host.jobs.fill(agent)
      await run('a')
      expect(reviewed).toEqual([undefined, undefined])
      expect(host.hostToolCalls.map((call) => call.arguments.timeoutMs)).toEqual([
        generation === '0.2' ? 10_000 : undefined,
        undefined,
      ])
    })

    test('changes nothing for an agent that cannot start or read another job', async () => {
      const { host, agent, run } = await setUp({ foregroundSeconds: 10 })
      await run('a', {}, await host.createSubagent(agent, { filter: { deny: ['job_output'] } }))
      host.jobs.fill(agent)
      await run('a')
      expect(host.hostToolCalls.map((call) => call.arguments.timeoutMs)).toEqual([undefined, undefined])
    })
  })

  describe('a job_output wait', () => {
    async function withJob(config: object = {}) {
      const context = await setUp(config)
      const { host, agent } = context
      const jobs = host.ctx.get('jobs')
      const { promise: done, resolve: end } = Promise.withResolvers()
      let unread = 'so far\n'
      const readOutput = () => [unread, (unread = '')][0]
      const id = jobs.start({
        kind: 'bash',
        label: 'a',
        owner: generation === '0.2' ? agent.id : agent,
        output: [{ read: () => ({ text: readOutput(), nextOffset: 0, lossy: false }) }],
        run: () => ({ done, readOutput, cancel: () => end({ status: 'killed' }) }),
      })
      const read = (more: object, options = {}) => host.call(agent, 'job_output', { job_id: id, ...more }, options)
      /** Resolves once the wait is under way. */
      const startWait = async (options = {}) => {
        const result = read({ wait: true, timeout_ms: 600_000 }, options)
        await new Promise((resolve) => setTimeout(resolve))
        return { result }
      }
      return { ...context, read, startWait, finish: () => end({ status: 'completed' }) }
    }

    test('ends on steering with the output so far, and leaves nothing behind', async () => {
      const { host, agent, startWait, timersOf } = await withJob({ foregroundSeconds: 7 })
      const listeners = host.listeners()
      const { result } = await startWait()
      host.steer(agent)
      for (const endGrace of timersOf(250)) endGrace()
      expect(await result).toMatchObject({ isError: false, text: 'so far\n[status: running, user steered]' })
      expect(host.jobs.list(agent)).toMatchObject([{ status: 'running' }])
      expect(host.listeners()).toEqual(listeners)
      expect(timersOf(7000)).toEqual([])
    })

    test('is refused until the message is read, while a plain read works', async () => {
      const { host, agent, read } = await withJob()
      host.steer(agent)
      expect((await read({ wait: true })).text).toContain('a message that you have not read')
      expect((await read({})).text).toBe('so far\n[status: running]')
      host.request(agent)
      expect((await read({ wait: true, timeout_ms: 1 })).text).toBe('(no new output)\n[status: running]')
    })

    test('ends at foregroundSeconds', async () => {
      const { startWait, timersOf } = await withJob({ foregroundSeconds: 7 })
      const { result } = await startWait()
      timersOf(7000)[0]()
      expect((await result).text).toBe('so far\n[status: running, waits are limited to 7 s]')
    })

    test("goes on through a queued message and another agent's steering", async () => {
      const { host, agent, startWait, finish } = await withJob()
      const { result } = await startWait()
      host.queue(agent)
      host.steer(await host.createAgent())
      setTimeout(finish, 20)
      expect((await result).text).toBe('so far\n[status: completed]')
    })

    test('loses no output when the job ends as the user steers', async () => {
      const { host, agent, startWait, finish } = await withJob()
      const { result } = await startWait()
      finish()
      host.steer(agent)
      expect(await result).toMatchObject({ isError: false, value: { text: 'so far\n' } })
    })

    test('is still an error when cancelled, or for an unknown job', async () => {
      const { startWait, read } = await withJob({ foregroundSeconds: 7 })
      const cancel = new AbortController()
      const { result } = await startWait({ signal: cancel.signal })
      cancel.abort()
      expect((await result).text).toContain('aborted')
      expect((await read({ job_id: 'none', wait: true })).text).toBe('Error: unknown job none')
      expect((await read({})).text).toBe('so far\n[status: running]')
    })
  })
})
