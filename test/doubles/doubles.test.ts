import Schema from '@deepseek-ai/schemastery'
import { text } from 'node:stream/consumers'
import { setImmediate } from 'node:timers/promises'
import { describe, expect, it, onTestFinished } from 'vitest'
import { createFakeHost, type HostOptions } from './index.ts'
import { userMessage } from './session.ts'

const HOSTS = [
  { generation: '0.1', cordis: 'dsh' },
  { generation: '0.2', cordis: 'dsh' },
  { generation: '0.1', cordis: 'upstream' },
  { generation: '0.2', cordis: 'upstream' },
] as const

const tool = (execute: Function = async () => ({}), schema: object = { type: 'object' }) => ({
  name: 'bash',
  description: 'A shell.',
  parameters: { type: 'object' },
  output: { schema, render: () => [{ type: 'text', text: 'ran' }] },
  execute,
})

const spawnSpec = (argv: string[], extra = {}) => ({
  argv,
  cwd: process.cwd(),
  graceMs: 20,
  stdio: { stdin: 'ignore', stdout: 'pipe', stderr: { maxBytes: 1000 } },
  ...extra,
})

describe.each(HOSTS)('fake DSH $generation on $cordis cordis', (base) => {
  const modern = base.generation === '0.2'

  async function setUp(options: HostOptions = {}) {
    const host = await createFakeHost({ ...base, platform: 'win32', ...options })
    onTestFinished(host.dispose)
    const agent = await host.createAgent()
    const get = (name: string) => agent.ctx.get(name)
    return { host, agent, get, owner: modern ? agent.id : agent }
  }

  it('awaits agent/created only on 0.2, and lets a throw veto the agent', async () => {
    const { host } = await setUp()
    let finished = false
    host.ctx.on('agent/created', () => setImmediate().then(() => void (finished = true)))
    await host.createAgent()
    expect(finished).toBe(modern)
    host.ctx.on('agent/created', () => expect.unreachable('veto'))
    await expect(host.createAgent()).rejects.toThrow('veto')
    expect(host.ctx.get('agents').list()).toHaveLength(2)
  })

  it('keeps agent registrations after unload and ends them with the agent', async () => {
    const { host, agent, get } = await setUp()
    const plugin = { name: 'swap', apply: () => void get('tools').register(tool()) }
    const unload = await host.load(plugin)
    await unload()
    await expect(host.load(plugin)).rejects.toThrow('already registered in this scope')
    await host.disposeAgent(agent)
    expect(host.snapshot(agent).tools).not.toHaveProperty('bash')
  })

  it('refuses a missing or uninjected service', async () => {
    const { host } = await setUp({ without: ['jobs'] })
    await expect(host.load({ inject: ['jobs'], apply() {} })).rejects.toThrow('did not become active')
    await expect(host.load({ apply: (ctx: any) => void ctx.tools })).rejects.toThrow('without inject')
    await host.withdraw('sandbox')
    expect(host.ctx.get('sandbox')).toBeUndefined()
  })

  it('lets an own tool escape a filter, and passes only the preset to a subagent', async () => {
    const { host, agent, get } = await setUp()
    get('tools').register(tool())
    expect(() => get('tools').restrict({ deny: ['bash'] })).toThrow('unknown global tool')
    const child = await host.createSubagent(agent, { filter: { allow: ['read'] } })
    expect(host.snapshot(child).tools).toEqual({ read: 'preset' })
    child.ctx.get('tools').restrict({ deny: ['pwsh'] })
    child.ctx.get('tools').register(tool())
    expect(host.snapshot(child).tools).toEqual({ read: 'preset', bash: 'agent' })
  })

  it('checks schemas and values', async () => {
    const { host, agent, get } = await setUp()
    expect(() => get('tools').register(tool(undefined, { type: 'number', minimum: 1 }))).toThrow('unsupported')
    get('tools').register(tool(async (args: any) => (args.lossy ? { key: undefined } : 'text')))
    expect((await host.call(agent, 'bash', { lossy: true })).text).toContain('not lossless JSON')
    expect((await host.call(agent, 'bash', {})).text).toContain('invalid output')
  })

  it('shows replaced arguments to guards and the body, and freezes the originals', async () => {
    const { host, agent, get } = await setUp()
    get('tools').guard((exec: any) => (exec.arguments.file_path === 'C:\\no' ? 'guarded' : undefined))
    agent.ctx.on('tools/pre-execute', (exec: any, next: Function) => {
      expect(exec.arguments).toSatisfy(Object.isFrozen)
      exec.arguments = { file_path: exec.arguments.file_path.replace('/c/', 'C:\\') }
      return next()
    })
    expect((await host.call(agent, 'read', { file_path: '/c/no' })).text).toBe('Error: guarded')
    await host.call(agent, 'read', { file_path: '/c/x' })
    await host.call(await host.createAgent(), 'read', { file_path: '/c/x' })
    expect(host.hostToolCalls.map((call) => call.arguments.file_path)).toEqual(['C:\\x', '/c/x'])
  })

  it('on 0.2 does not run a tool registered during the step', async () => {
    const { host, agent, get } = await setUp()
    host.request(agent)
    get('tools').register(tool())
    expect((await host.call(agent, 'bash', {}, { sameStep: true })).isError).toBe(modern)
  })

  it('shadows sections, drops them in minimal, and trips on braces', async () => {
    const { host, agent, get } = await setUp()
    get('systemPrompt').section({ name: 'tool:pwsh', order: 1, text: '' })
    get('systemPrompt').section({ name: 'mine', order: 1, text: 'docker ps --format {{.ID}}' })
    expect(() => host.snapshot(agent)).toThrow('unknown prompt variable')
    host.selectPreset(agent, 'minimal')
    expect(Object.keys(host.request(agent).sections)).toEqual(['persona'])
    expect(() => host.selectPreset(agent, 'ptc')).toThrow('already started')
  })

  it('carries the last request into a resume and a fork, which names no source on 0.2', async () => {
    const { host, agent } = await setUp()
    expect(agent.session.requestHeader()).toBeUndefined()
    const { tools } = host.request(agent)
    const forked = await host.fork(agent)
    expect(forked.session.header.parentSession).toBe(modern ? undefined : agent.id)
    expect(forked.session.requestHeader().tools).toEqual(tools)
    expect((await host.resume(agent)).session.requestHeader().tools).toEqual(tools)
  })

  it('refuses a notice from inside a session event, and the plugin source kind on 0.2', async () => {
    const { host, agent } = await setUp()
    const stop = host.ctx.on('session/event', () => agent.inject(userMessage('hi', { kind: 'mine' })))
    host.setMode(agent, 'read-only')
    expect(String(host.warnings)).toContain('cannot reenter')
    stop()
    const inject = async () => agent.inject(userMessage('hi', { kind: 'plugin' }))
    expect(await inject().then(() => 'taken', String)).toContain(modern ? 'producer-owned' : 'taken')
  })

  it('takes its own kind of job owner and output', async () => {
    const { host, agent, get, owner } = await setUp()
    const read = (from: number) => ({ text: 'source'.slice(from), nextOffset: 6, lossy: false })
    const run = () => ({ cancel() {}, done: Promise.resolve({ status: 'completed' }), readOutput: () => 'readOutput' })
    const spec = { kind: 'bash', label: 'x', output: [{ read }], run }
    expect(() => get('jobs').start({ ...spec, owner: modern ? agent : agent.id })).toThrow(/live agent|not its id/)
    const id = get('jobs').start({ ...spec, owner })
    await expect.poll(() => host.notices(agent)).toHaveLength(1)
    const result = await host.call(agent, 'job_output', { job_id: id })
    expect(result.text).toBe(`${modern ? 'source' : 'readOutput'}\n[status: completed]`)
  })

  it('limits jobs, has none in minimal, and yields a wait to steering only on 0.2', async () => {
    const { host, agent, get, owner } = await setUp()
    const start = () => get('jobs').start({ kind: 'bash', label: 'x', owner, run: expect.unreachable })
    host.selectPreset(agent, 'minimal')
    expect(start).toThrow('background jobs unavailable')
    host.selectPreset(agent, 'standard')
    host.jobs.fill(agent)
    expect(start).toThrow('limit: 10')
    host.steer(agent)
    const [{ id }] = host.jobs.list(agent)
    const { value } = await host.call(agent, 'job_output', { job_id: id, wait: true, timeout_ms: 10 })
    expect(value.job.detail).toBe(modern ? 'user steered' : undefined)
    expect((await host.call(agent, 'job_kill', { job_id: id })).text).toBe(`requested cancellation of job ${id}`)
  })

  it('confines asynchronously on 0.2, and crashes a confined bash on Windows', async () => {
    const { host, agent, get } = await setUp({ spawn: 'record' })
    host.setMode(agent, 'read-only')
    expect(get('sandboxPolicy').resolve().mode).toBe('workspace-write')
    const confining = get('sandbox').confine(['C:\\Git\\bash.exe'], get('sandboxPolicy').resolve(agent))
    expect(confining instanceof Promise).toBe(modern)
    const handle = get('subprocess').spawn(spawnSpec((await confining).argv))
    expect(await handle.done).toEqual({ exitCode: 0xc0000142, signal: null })
    expect(host.spawns[0].policy.mode).toBe('read-only')
  })

  it('approves only inside a turn, and never for a subagent', async () => {
    const { host, agent, get } = await setUp()
    host.approval.answer = 'allowed-once'
    await expect(get('approval').request({ agent })).rejects.toThrow('outside an open turn')
    const child = await host.createSubagent(agent)
    host.request(agent)
    host.request(child)
    expect(await get('approval').request({ agent })).toBe('allowed-once')
    expect(await get('approval').request({ agent: child })).toBe('rejected')
  })

  it('runs a stand-in with a scrubbed environment, and reports a Windows kill as exit 1', async () => {
    const env = { ...process.env, MY_TOKEN: 'a', dsh_x: 'b', KEPT: 'c' }
    const { get } = await setUp({ env, programs: { 'C:\\node.exe': process.execPath } })
    const start = (code: string) =>
      get('subprocess').spawn(spawnSpec(['C:\\node.exe', '-p', code], { env: { A_KEY: 'd' } }))
    const printing = start('["MY_TOKEN", "dsh_x", "KEPT", "A_KEY"].map((name) => process.env[name]).join()')
    expect(await text(printing.stdout)).toBe(',,c,d\n')
    expect('pid' in printing).toBe(!modern)
    const endless = start('setInterval(() => {}, 1000)')
    endless.terminate()
    expect(await endless.done).toEqual({ exitCode: 1, signal: null })
  })

  it.skipIf(process.platform === 'win32')('reaches a leftover child on Windows only on 0.2', async () => {
    const { host, get } = await setUp()
    const handle = get('subprocess').spawn(spawnSpec(['sh', '-c', 'sleep 30 &']))
    await handle.done
    handle.terminate()
    await handle.waitForExit()
    expect(host.spawns[0].child.alive()).toBe(!modern)
  })

  it('runs the host shell by the method of its generation', async () => {
    const { get } = await setUp({ spawn: 'record', onSpawn: ({ script }) => script!.exit(3) })
    const spec = get('shell').resolve({ command: 'exit 3', timeoutMs: 1e9 })
    const result = modern ? (await get('shell').execute(spec)).result() : get('shell').run(spec)
    expect(await result).toMatchObject({ exitCode: 3, timeoutMs: 600_000, timedOut: false })
    expect(get('workingDirectory') !== undefined).toBe(modern)
  })

  it('changes settings in place, and garbles a volatile schema on 0.1', async () => {
    const { host } = await setUp()
    const Config = Schema.object({ live: Schema.any().volatile() })
    const seen: unknown[] = []
    function apply(ctx: any, config: any) {
      ctx.on('loader/volatile-update', () => seen.push(config.live.get()))
      const scope = ctx.settings.register?.('shell-switch', Config)
      scope?.watch((next: any) => seen.push(next.live.get()))
    }
    await host.load({ inject: ['settings'], Config, apply }, { live: 1 })
    await host.settings.update('shell-switch', { live: 2 })
    await expect.poll(() => seen).toEqual([2])
    expect(host.settings.view('shell-switch')).toEqual({ live: modern ? 2 : {} })
  })

  it('serves routes and commands until unload', async () => {
    const { host, agent } = await setUp()
    function apply(ctx: any) {
      ctx.commands.register({
        name: 'x',
        description: 'x',
        handler: (call: any) => ({ kind: 'success', text: call.rawInput }),
      })
      if (modern)
        ctx.connection.fetch.register({ path: '/api/x', methods: ['GET'], fetch: async () => Response.json(1) })
      else ctx.connection.rpc.handle('/x', async () => 1, { authority: 'loopback' })
    }
    const ask = async () => (modern ? (await host.fetch('/api/x')).json() : host.rpc('/x', 'status'))
    const unload = await host.load({ inject: ['commands', 'connection', 'webServer'], apply })
    expect(await ask()).toBe(1)
    expect((await host.command(agent, '/x y')).text).toBe(' y')
    await unload()
    await expect(ask()).rejects.toThrow(/not found|no RPC channel/)
  })

  it('fails one chosen call once, and shows leftovers in a snapshot', async () => {
    const { host, agent, get } = await setUp()
    const before = host.snapshot(agent)
    const fault = host.failOnce('*', { skip: 1 })
    const undo = [get('tools').guard(() => {}), agent.ctx.on('tools/result', () => {})]
    expect(() => get('tools').register(tool())).toThrow('injected failure')
    undo.push(get('tools').register(tool()))
    expect(fault.fired).toBe(true)
    expect(host.snapshot(agent)).toMatchObject({
      tools: { bash: 'agent' },
      guards: 1,
      listeners: { 'tools/result': 1 },
    })
    for (const dispose of undo) dispose()
    expect(host.snapshot(agent)).toEqual(before)
  })
})
