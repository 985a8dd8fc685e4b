import { describe, expect, test } from 'vitest'
import { FETCH_TRANSPORT, RPC_CHANNEL } from '../../src/shared/routes.ts'
import { BUSYBOX as UNICODE, GIT, GIT_BASH, HOME } from '../doubles/machine.ts'
import { logOf } from '../doubles/session.ts'
import { modeOf, playShell } from '../tools/played-shell.ts'
import { FULL, GENERATIONS, pluginHost, settle } from '../tools/plugin-host.ts'

const BUSYBOX = `${HOME}\\bin\\busybox.exe`
const APPROVED = { sandbox_permissions: FULL, justification: 'It needs bash.' }
const noticesOf = ({ session }) =>
  logOf(session).flatMap(({ type, data }) => (type === 'user/message' ? data.content[0].text : []))

/** `sandbox.does` is what becomes of a confined BusyBox. While it is `wait`, `sandbox.answer()` lets the probe go on. */
async function start({ hasGit = true, build = UNICODE, ...options }: any = {}) {
  const world = await pluginHost({ ...options, isLoaded: false })
  const { host, machine, shells } = world
  machine.environment.PATH = `${HOME}\\bin`
  if (!hasGit) for (const folder of [GIT, 'C:\\msys64', 'C:\\cygwin64']) machine.remove(folder)
  if (build) machine.program(BUSYBOX, () => ({ stdout: 'shell-switch-ok\n1.38.0\n' }), build)
  const sandbox = { does: 'work', answer() {} }
  const usual = shells.start
  shells.start = (spawn) => {
    if (!spawn.argv.includes(BUSYBOX)) return usual(spawn)
    const play = () => {
      if (sandbox.does === 'crash' && modeOf(spawn) !== FULL) return spawn.script.exit(0)
      playShell(spawn, answer, { holds: /^/ })
    }
    const answer = (command) => {
      const marker = /[0-9a-f-]{36}/.exec(command.text)?.[0]
      const word = command.text.includes('HOME') ? (sandbox.does === 'leak' ? '' : 'denied') : 'started'
      command.print(sandbox.does === 'mute' ? '' : `${marker} ${word}\n`)
      command.end(0)
    }
    if (sandbox.does === 'wait') sandbox.answer = play
    else play()
  }
  const ask = async (operation) =>
    host.generation === '0.1'
      ? (await host.rpc(RPC_CHANNEL, operation, {})).value
      : (await (await host.fetch(FETCH_TRANSPORT.path(operation), { method: 'POST', body: '{}' })).json()).value
  await world.load()
  const open = async (more = {}) => {
    const agent = await host.createAgent(more)
    for (let round = 0; round < 3; round++) await settle()
    return agent
  }
  return { ...world, sandbox, ask, open }
}

describe.each(GENERATIONS)('with no setting, on Windows in DSH %s', (generation) => {
  test.each([
    [FULL, true, UNICODE, 'bash*', /Commands run in Git Bash/],
    [FULL, false, UNICODE, 'bash*', /Commands run in BusyBox/],
    ['workspace-write', false, 'BusyBox v1.38', 'pwsh', /Builds before 1\.39.*Install BusyBox/],
    ['workspace-write', true, UNICODE, 'bash* pwsh', /BusyBox.*without approvals/],
    ['read-only', false, UNICODE, 'bash* pwsh', /BusyBox.*without approvals/],
    ['workspace-write', true, '', 'bash* pwsh', /Git Bash.*needs approval.*Install BusyBox/],
    ['read-only', false, '', 'pwsh', /No Git Bash.*Install BusyBox/],
  ])('%s, Git: %s, BusyBox: %j', async (mode, hasGit, build, tools, reason) => {
    const { open, turn, shellsOf, why, ask } = await start({ generation, mode, hasGit, build })
    const agent = await open()
    await turn(agent)
    expect(shellsOf(agent)).toBe(tools)
    expect(await why(agent)).toMatch(reason)
    expect((await ask('status')).forecast.reason.en).toMatch(reason)
  })

  test('the probe runs once, in a workspace of its own, and bash is the default', async () => {
    const { host, open, turn, shellsOf } = await start({ generation, config: { prestart: false } })
    const [agent, minimal] = [await open(), await open({ preset: 'minimal' })]
    expect((await turn(agent)).sections['tool:bash']).toMatch(/^Prefer the `bash` tool \(BusyBox\)/)
    expect([shellsOf(minimal), noticesOf(agent)]).toEqual(['bash* pwsh', []])
    expect(host.spawns.map(({ policy }) => policy)).toMatchObject([
      { mode: 'workspace-write', workspaceRoot: expect.stringContaining('shell-switch-probe-') },
    ])
  })

  test.each(['workspace-write', FULL])(
    'begun under %s, each call runs in the shell that its rights allow',
    async (mode) => {
      const { host, open, turn, why, run } = await start({ generation, mode, config: { prestart: false } })
      let agent = await open()
      const shellOf = async (more = {}) => {
        await run(agent, 'true', more)
        return host.spawns.at(-1).argv.find((word) => word.endsWith('.exe') && !word.includes('node'))
      }
      await turn(agent)
      const { description } = host.ctx.get('tools').get('bash', agent)
      for (const isResumed of [false, true]) {
        if (isResumed) agent = await host.resume(agent)
        host.setMode(agent, FULL)
        expect([await shellOf(), await why(agent)]).toEqual([GIT_BASH, expect.stringMatching(/run in Git Bash/)])
        host.setMode(agent, 'workspace-write')
        expect([await shellOf(), await why(agent)]).toEqual([
          BUSYBOX,
          expect.stringMatching(/run in BusyBox.*Git Bash/),
        ])
        host.request(agent)
        host.approval.answer = 'allowed-once'
        expect(await shellOf(APPROVED)).toBe(GIT_BASH)
        host.endTurn(agent)
        expect(host.ctx.get('tools').get('bash', agent).description).toBe(description)
      }
    },
  )

  test('dialect: busybox keeps BusyBox for every call, and so does a pair whose Git Bash has gone', async () => {
    for (const dialect of ['busybox', 'auto']) {
      const { host, machine, open, turn, run } = await start({ generation, config: { dialect, prestart: false } })
      const agent = await open()
      await turn(agent)
      if (dialect === 'auto') machine.remove(GIT)
      host.setMode(agent, FULL)
      await run(agent, 'true')
      expect(host.spawns.at(-1).argv[0]).toBe(BUSYBOX)
    }
  })

  test('the model is told when /tmp has come to name another folder', async () => {
    const { host, open, turn, run } = await start({ generation })
    const agent = await open()
    await turn(agent)
    expect((await run(agent, 'echo a >/tmp/a')).value.notes).toBeUndefined()
    host.setMode(agent, FULL)
    expect((await run(agent, 'cat /tmp/a')).value.notes).toEqual([
      expect.stringMatching(/Git Bash, whose \/tmp is another folder/),
    ])
    expect((await run(agent, 'cat /tmp/a')).value.notes).toBeUndefined()
  })

  test('nothing confines the workspace before the first command, and one that cannot be confined blames no shell', async () => {
    const { host, machine, clock, open, turn, run, why } = await start({ generation })
    const sandbox = host.ctx.get('sandbox')
    const { confine } = sandbox
    const workspaces = []
    sandbox.confine = (argv, policy) => {
      workspaces.push(policy.workspaceRoot)
      if (policy.workspaceRoot === 'C:\\fat') throw new Error('SetNamedSecurityInfoW failed')
      return confine.call(sandbox, argv, policy)
    }
    machine.folder('C:\\fat')
    const unlucky = await open({ cwd: 'C:\\fat' })
    await turn(unlucky)
    await clock.advance(1000)
    expect(workspaces).not.toContain('C:\\fat')
    expect((await run(unlucky, 'ls')).text).toMatch(/workspace C:.fat.*SetNamedSecurityInfoW failed\npwsh fails here/)
    expect(await why(await open())).toMatch(/run in BusyBox/)
  })

  test('a conversation that began with Git Bash keeps it once BusyBox is installed, which needs no restart', async () => {
    const { host, machine, clock, open, turn, why } = await start({ generation, build: '' })
    const older = await open()
    await turn(older)
    machine.file(BUSYBOX, UNICODE)
    await clock.advance(5000)
    expect(await why(await open())).toMatch(/run in BusyBox/)
    for (const agent of [await host.fork(older), await host.resume(older)])
      expect(await why(agent)).toMatch(/Git Bash.*needs approval/)
  })

  test('dialect: bash never starts BusyBox or speaks of it, and resolve() gives it only by name', async () => {
    const { host, open, why } = await start({ generation, config: { dialect: 'bash' } })
    expect(await why(await open())).toMatch(/needs approval.*without asking\.$/m)
    expect(host.spawns).toEqual([])
    const discovery = (await start({ generation })).host.ctx.get('shellDiscovery')
    expect((await discovery.resolve()).shell.kind).toBe('git-bash')
    expect((await discovery.list()).map(({ kind }) => kind)).not.toContain('busybox')
  })

  test.each(['crash', 'mute'])(
    'after a %s with exit code 0, new conversations do without it until it has started',
    async (fault) => {
      const { host, open, turn, why, sandbox } = await start({ generation })
      sandbox.does = fault
      const denied = await open()
      expect(await why(denied)).toMatch(
        /Git Bash.*needs approval.*BusyBox.*did not start inside DSH's sandbox: .*exit code 0/,
      )
      await turn(denied)
      expect(noticesOf(denied)).toEqual([expect.stringContaining('did not start inside')])

      sandbox.does = 'work'
      expect(await why(await open())).toMatch(/run in BusyBox/)
      expect(await why(denied)).toMatch(/Git Bash/)
      expect(host.spawns.map(modeOf)).not.toContain(FULL)
    },
  )

  test('the first turn does not wait for the answer, and a late failure is told to the model and the user', async () => {
    const { host, open, turn, shellsOf, sandbox, run } = await start({ generation, config: { prestart: false } })
    sandbox.does = 'wait'
    const agent = await open()
    expect((await turn(agent)).sections['tool:bash']).toMatch(/^Prefer the `bash` tool/)
    sandbox.does = 'crash'
    sandbox.answer()
    await expect
      .poll(() => host.snapshot(agent).sections['tool:bash'])
      .toMatch(/^Use `pwsh`: .* failed to start inside/)
    await turn(agent)
    await turn(agent)
    expect(noticesOf(agent)).toEqual([expect.stringMatching(/^BusyBox .* did not start inside/)])
    expect((await run(agent, 'ls')).text).toMatch(/ended before it took the command/)
    expect(shellsOf(agent)).toBe('bash* pwsh')
    expect(host.spawns.map(modeOf)).not.toContain(FULL)
  })

  test('a failure in the sandbox says nothing about Full access', async () => {
    const { host, open, shellsOf, sandbox } = await start({ generation, hasGit: false })
    sandbox.does = 'crash'
    const agent = await open()
    expect(shellsOf(agent)).toBe('pwsh')
    host.setMode(agent, FULL)
    expect(shellsOf(agent)).toBe('bash*')
  })

  test('Test runs the probe, checks that a write is denied, and makes good a failure', async () => {
    const { ask, sandbox } = await start({ generation })
    const outcomes = []
    for (sandbox.does of ['crash', 'leak', 'work'])
      outcomes.push([(await ask('test')).reason?.code, (await ask('status')).forecast.shell.kind])
    expect(outcomes).toEqual([
      ['not-in-sandbox', 'git-bash'],
      ['write-not-denied', 'busybox'],
      [undefined, 'busybox'],
    ])
  })

  test("a stored conversation whose build is no longer accepted gets DSH's tool and a notice, and then the right build", async () => {
    const { host, machine, open, turn, shellsOf, run } = await start({ generation, hasGit: false })
    const begun = await open()
    await turn(begun)
    machine.file(BUSYBOX, 'binary BusyBox v1.38')
    const agent = await host.resume(begun)
    await turn(agent)
    await turn(agent)
    expect([shellsOf(agent), noticesOf(agent)]).toEqual([
      'pwsh',
      [expect.stringMatching(/Builds before 1\.39.*Install BusyBox/)],
    ])

    machine.file('C:\\tools\\busybox.exe', UNICODE).environment.PATH = 'C:\\tools'
    await host.ctx.get('shellDiscovery').refresh()
    await settle()
    await run(agent, 'true')
    expect([shellsOf(agent), host.spawns.at(-1).argv]).toEqual([
      'bash* pwsh',
      expect.arrayContaining(['C:\\tools\\busybox.exe']),
    ])
  })
})
