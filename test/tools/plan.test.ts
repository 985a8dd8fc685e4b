// What a call's plan follows: the rights that were decided, the user's settings in DSH, and injected fakes.
import { afterEach, describe, expect, test, vi } from 'vitest'
import { BASH, GIT_BASH, WSL } from '../doubles/machine.ts'
import { jobHost } from '../services/jobs/job-host.ts'
import { modeOf } from './played-shell.ts'
import { FULL, GENERATIONS, pluginHost, settle } from './plugin-host.ts'

const WIDER = { sandbox_permissions: FULL, justification: 'It must.' }

afterEach(() => vi.restoreAllMocks())

describe.each(GENERATIONS)('DSH %s', (generation) => {
  test("started in System32, DSH still trusts Windows' own programs", async () => {
    vi.spyOn(process, 'cwd').mockReturnValue('C:\\Windows\\System32')
    const { host, run, commands } = await pluginHost({ generation, mode: FULL, config: { dialect: 'wsl' } })
    await run(await host.createAgent(), 'x')
    expect(commands.at(-1).spawn.argv[0]).toBe(WSL)
  })

  test('with background commands turned off, neither a message nor the timeout moves a command to a job', async () => {
    const { host, agent, clock, begin } = await jobHost({ generation, enableRunInBackground: false })
    const { result } = await begin()
    host.steer(agent, 'Hello')
    for (const ms of [300, 0, 700]) await clock.advance(ms)
    expect((await result).value).toMatchObject({ kind: 'foreground', timedOut: true })
    expect((await result).value.notes).toBeUndefined()
  })

  test('WSL under Read Only is refused before any probe of it starts', async () => {
    const { host, machine, run } = await pluginHost({ generation, mode: 'read-only', config: { dialect: 'wsl' } })
    const agent = await host.createAgent()
    await settle()
    const before = machine.runs.length
    expect((await run(agent, 'rm -rf "$x"', { workdir: '~' })).text).toMatch(/cannot start inside the Windows sandbox/)
    expect([machine.runs.length, host.spawns]).toEqual([before, []])
  })

  test('a fake escalation service governs typing too', async () => {
    let isOpen = true
    const permit = async ({ standing }) => {
      if (!isOpen) throw new Error('denied by the fake')
      return { policy: standing, isEscalated: false }
    }
    const { host, agent, begin } = await jobHost({ generation, overrides: { escalation: { permit } as any } })
    const { jobId } = (await (await begin({ interactive: true })).result).value
    isOpen = false
    expect((await host.call(agent, 'job_input', { job_id: jobId, text: 'y\n' })).text).toMatch(
      /nothing was typed.*denied by the fake/,
    )
  })

  test("a fake registry's code page decodes the output", async () => {
    const registry = { values: async () => ({ OEMCP: '936', ACP: '936' }) }
    const { begin } = await jobHost({ generation, overrides: { registry } })
    const { result, command } = await begin()
    command.print(Buffer.from('b3c9b9a60a', 'hex'))
    command.end(0)
    expect((await result).text).toBe('成功\n')
  })

  test('job_input gives the output and the end of a job that has matched and ended, and takes timeoutMs', async () => {
    const { host, agent, begin, eventually } = await jobHost({ generation })
    const { result, command } = await begin({ run_in_background: true })
    const { jobId } = (await result).value
    command.print('built\n')
    command.end(3)
    await settle()
    const { value } = await eventually(
      host.call(agent, 'job_input', { job_id: jobId, wait_for: 'built', timeoutMs: 500 }),
    )
    expect(value).toMatchObject({
      text: 'built\n',
      matched: true,
      job: { label: 'hold', status: 'completed', exitCode: 3 },
    })
  })
})

describe('DSH 0.2', () => {
  async function inSubfolder() {
    const world = await pluginHost({ platform: 'linux', config: { persistent: 'always' } })
    const { host, machine, commands, run } = world
    machine.folder('/work/sub')
    const agent = await host.createAgent()
    host.request(agent)
    const moved = run(agent, 'hold; cd sub')
    await expect.poll(() => commands.length).toBe(1)
    commands[0].end(0, '/work/sub')
    await moved
    return { ...world, agent }
  }

  test("asking for a mode that is not wider does not take a confined shell's folder out of the sandbox", async () => {
    const { host, agent, run, commands } = await inSubfolder()
    host.setMode(agent, FULL)
    const { text } = await run(agent, 'x', { sandbox_permissions: 'workspace-write' })
    expect([text, commands.length]).toEqual([expect.stringMatching(/starts anew in .work and not in .work.sub/), 1])
  })

  test('a call that needs approval only after the mode has narrowed never gets the persistent shell', async () => {
    const { host, run, commands } = await pluginHost({
      platform: 'linux',
      mode: FULL,
      config: { persistent: 'always' },
    })
    const agent = await host.createAgent()
    host.request(agent)
    host.approval.answer = 'allowed-once'
    const first = run(agent, 'hold')
    await expect.poll(() => commands.length).toBe(1)
    const second = run(agent, 'x', WIDER)
    await settle()
    host.setMode(agent, 'workspace-write')
    host.approval.setPolicy(agent, 'ask')
    commands[0].end(0)
    await Promise.all([first, second])
    const { spawn } = commands.at(-1)
    expect([host.approval.requests.length, modeOf(spawn), spawn.argv.join(' ').includes('until ')]).toEqual([
      1,
      FULL,
      false,
    ])
  })

  test('a shell that changed in an additional writable folder is not started outside the sandbox', async () => {
    const { host, machine, run } = await pluginHost({ additionalWritableRoots: ['C:\\Program Files'] })
    const agent = await host.createAgent()
    machine.file(GIT_BASH, `${BASH} changed`)
    host.setMode(agent, FULL)
    expect((await run(agent, 'x')).text).toMatch(/has changed, and an agent's commands may write to C:.Program Files/)
  })

  test('the guard protects the folders above a worktree that the conversation has entered', async () => {
    const { host, machine, run, commands } = await pluginHost({ platform: 'linux' })
    machine.folder('/srv/trees/one')
    const agent = await host.createAgent()
    agent.session.worktree = '/srv/trees/one'
    await run(agent, 'rm -rf "$x"')
    expect(commands.at(-1).request).toContain('/srv/trees')
  })
})
