import { describe, expect, test } from 'vitest'
import { IDLE_LIMIT_MS, MAX_WAITING_SHELLS } from '../../src/shell/prestart-pool.ts'
import { START_LIMIT_MS } from '../../src/shell/fresh-shell.ts'
import { FULL, GENERATIONS, pluginHost, settle } from './plugin-host.ts'

const aliveIn = ({ spawns }) => spawns.filter(({ child }) => child.alive())

describe.each(GENERATIONS)('DSH %s', (generation) => {
  test.each([
    ['bash', 0, ''],
    ['bash', 255, '\n[exit code: 255]'],
    ['bash', 3840, '\n[killed by signal: SIGTERM]'],
    ['bash', 2304, '\n[killed by signal: SIGKILL]'],
    ['bash', 0x8b00, '\n[killed by signal: SIGSEGV]'],
    ['bash', 30 * 256, '\n[killed by signal: SIGUSR1]'],
    ['bash', 3010, '\n[exit code: 3010]'],
    ['bash', -1073741819, '\n[exit code: 3221225477]'],
    ['bash', 0xc0000100, '\n[exit code: 3221225728]'],
    ['wsl', 3840, '\n[exit code: 3840]'],
    ['wsl', -1, '\n[exit code: 4294967295]'],
  ])('on Windows, %s ending with %i reads %j', async (dialect, exitCode, marker) => {
    const { host, run, commands } = await pluginHost({ generation, mode: FULL, config: { dialect } })
    const result = run(await host.createAgent(), 'hold')
    await expect.poll(() => commands.at(-1)?.text, { interval: 1 }).toBe('hold')
    commands.at(-1).end(exitCode)
    expect((await result).text).toBe(`(no output)${marker}`)
  })

  test.each([
    [undefined, 'C:\\work'],
    ['sub', 'C:\\work\\sub'],
    [' "C:/work/sub" ', 'C:\\work\\sub'],
    ['/c/work/sub', 'C:\\work\\sub'],
    ['~', 'C:\\Users\\me'],
  ])('workdir %j is %s', async (workdir, cwd) => {
    const { host, machine, run, commands } = await pluginHost({ generation, mode: FULL })
    machine.folder('C:\\work\\sub')
    expect((await run(await host.createAgent(), 'x', workdir && { workdir })).meta).toMatchObject({ cwd })
    expect(commands[0].directory).toBe(cwd)
  })

  test.each(['never', 'always'])('a broken runner is a sandbox problem, with persistent %s', async (persistent) => {
    const { host, run, shellsOf } = await pluginHost({ generation, platform: 'linux', config: { persistent } })
    const agent = await host.createAgent()
    host.sandbox.runnerBroken = true
    const problem = /\[sandbox: the sandbox runner itself failed under workspace-write mode.*\]\nbwrap: cannot start/
    expect(await run(agent, 'x')).toMatchObject({ isError: true, text: expect.stringMatching(problem) })
    const { jobId } = (await run(agent, 'x', { run_in_background: true })).value
    const { text } = await host.call(agent, 'job_output', { job_id: jobId, wait: true })
    expect(text).toMatch(problem)
    expect(text).toMatch(/\[status: failed, the command did not start\]$/)
    expect(shellsOf(agent)).toBe('bash*')
  })

  test.each([
    ['bwrap: no such thing', 127, false],
    ['touch: Read-only file system', 1, true],
    ['touch: Read-only file system', 0, false],
  ])('a command that prints %j and exits with %i is a result, and denied is %s', async (stderr, exitCode, denied) => {
    const { host, run, commands } = await pluginHost({ generation, platform: 'linux' })
    const result = run(await host.createAgent(), 'hold')
    await expect.poll(() => commands, { interval: 1 }).toHaveLength(1)
    commands[0].print(stderr, 'stderr')
    commands[0].end(exitCode)
    const { value, text } = await result
    expect(value.sandbox).toEqual({ mode: 'workspace-write', denied, enforcement: 'full' })
    expect(text.includes('[sandbox: escalation available')).toBe(denied)
  })

  test('a shell that never answers is ended, and pwsh comes back', async () => {
    const { host, shells, run, clock, shellsOf } = await pluginHost({ generation, mode: FULL })
    shells.start = () => {}
    const agent = await host.createAgent()
    const result = run(agent, 'x')
    await expect.poll(() => host.spawns, { interval: 1 }).toHaveLength(1)
    await clock.advance(START_LIMIT_MS)
    expect((await result).text).toContain('ended before it took the command')
    expect(shellsOf(agent)).toBe('bash* pwsh')
  })

  describe('a waiting shell', () => {
    async function withWaitingShell() {
      const world = await pluginHost({ generation, platform: 'linux' })
      const agent = await world.host.createAgent()
      await world.turn(agent)
      await world.clock.advance(100)
      expect(aliveIn(world.host)).toHaveLength(1)
      return { ...world, agent }
    }

    test('ends when idle, and only a command earns another', async () => {
      const { host, clock, agent, turn, run } = await withWaitingShell()
      await clock.advance(IDLE_LIMIT_MS - 1)
      expect(aliveIn(host)).toHaveLength(1)
      await clock.advance(1)
      await turn(agent)
      await clock.advance(100)
      expect(aliveIn(host)).toEqual([])
      await run(agent, 'x')
      await clock.advance(100)
      expect(aliveIn(host)).toHaveLength(1)
    })

    test.each([
      ['nothing happens', () => {}, 0],
      ['it dies', ({ host }) => host.spawns[0].script.exit(1), 1],
      ['bash is updated', ({ machine }) => machine.file('/usr/bin/bash', 'binary GNU bash, version 6'), 1],
      ["DSH's environment changes", ({ machine }) => (machine.environment.NEW = '1'), 1],
      ['prestart is turned off', ({ host }) => host.settings.update('shell-switch', { prestart: false }), 1],
    ])('if %s, the command runs once, in the right shell', async (_, change, index) => {
      const world = await withWaitingShell()
      await change(world)
      await settle()
      expect((await world.run(world.agent, 'x')).text).toBe('ran\n')
      expect(world.commands.map(({ spawn }) => world.host.spawns.indexOf(spawn))).toEqual([index])
      expect(aliveIn(world.host)).toEqual([])
    })

    test('is one of at most four, which end with the plugin', async () => {
      const { host, clock, turn, unload } = await withWaitingShell()
      for (let count = 0; count < 6; count++) await turn(await host.createAgent())
      await clock.advance(100)
      expect(aliveIn(host)).toHaveLength(MAX_WAITING_SHELLS)
      await unload()
      await expect.poll(() => aliveIn(host)).toEqual([])
    })
  })
})

describe('DSH 0.2', () => {
  test('a call follows workingDirectory, and falls back with the host when that folder goes', async () => {
    const { host, machine, run, commands } = await pluginHost({ mode: FULL })
    const agent = await host.createAgent()
    machine.folder('D:\\tree\\sub')
    await host.ctx.get('workingDirectory').set(agent, 'D:\\tree')
    await run(agent, 'x')
    await run(agent, 'x', { workdir: 'sub' })
    machine.remove('D:\\tree')
    await run(agent, 'x')
    expect(commands.map(({ directory }) => directory)).toEqual(['D:\\tree', 'D:\\tree\\sub', 'C:\\work'])
  })

  test('a cancel while confine is pending starts nothing', async () => {
    const { host, run } = await pluginHost({ platform: 'linux' })
    const cancel = new AbortController()
    const sandbox = host.ctx.get('sandbox')
    const { confine } = sandbox
    sandbox.confine = (argv, policy) => confine(argv, policy).finally(() => cancel.abort())
    expect((await run(await host.createAgent(), 'x', {}, cancel.signal)).text).toBe('Error: tool call aborted')
    expect([host.sandbox.confinements.length, host.spawns.length]).toEqual([1, 0])
  })
})

test('on Windows at most two shells wait, for a minute', async () => {
  const { host, clock, turn } = await pluginHost({ generation: '0.2', mode: FULL })
  const waiting = () => host.spawns.filter(({ child }) => child.alive()).length
  for (let count = 0; count < 4; count++) await turn(await host.createAgent())
  await clock.advance(100)
  await expect.poll(waiting).toBe(2)
  await clock.advance(60_000)
  await expect.poll(waiting).toBe(0)
})

test('a command follows the conversation into a worktree', async () => {
  const { host, machine, run, commands } = await pluginHost({ generation: '0.2', mode: FULL })
  const agent = await host.createAgent()
  await run(agent, 'x')
  machine.folder('C:\\work\\tree')
  await host.ctx.get('workingDirectory').set(agent, 'C:\\work\\tree')
  await run(agent, 'x')
  expect(commands.map(({ directory }) => directory)).toEqual(['C:\\work', 'C:\\work\\tree'])
})
