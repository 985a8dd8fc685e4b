import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { bash, runCode, startDsh, until, type Dsh } from '../support/index.ts'

// On Windows DSH has no bash of its own; test/windows/lab.test.ts proves the harness there.
describe.skipIf(process.platform === 'win32')("the harness, against DSH's own bash tool", () => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh({ withoutPlugin: true })
  })
  afterAll(() => dsh?.stop())

  test('evaluates a function inside DSH', async () => {
    const answer = await dsh.evaluate(async (ctx, name) => {
      const { basename } = await import('node:path')
      return [process.pid, basename(process.cwd()), typeof ctx.get(name).confine]
    }, 'sandbox')
    expect(answer).toEqual([dsh.pid, 'workspace', 'function'])
  })

  test('calls a tool in a sandbox that really confines', async () => {
    const agent = await dsh.createAgent()
    const denied = await agent.bash('echo in > inside && echo out > ../outside')
    expect(denied.value.sandbox).toMatchObject({ mode: 'workspace-write', denied: true })
    expect(existsSync(join(dsh.workspace, 'inside'))).toBe(true)
    expect(existsSync(join(dsh.folder, 'outside'))).toBe(false)

    await agent.setMode('danger-full-access')
    await agent.bash('echo out > ../outside')
    expect(existsSync(join(dsh.folder, 'outside'))).toBe(true)
  })

  test('cancels a call, and a turn', async () => {
    const agent = await dsh.createAgent()
    const controller = new AbortController()
    const call = agent.bash('touch call-started; sleep 600', {}, { signal: controller.signal })
    await until('the call', () => existsSync(join(dsh.workspace, 'call-started')))
    controller.abort()
    expect(await call).toMatchObject({ isError: true, text: expect.stringContaining('aborted') })

    const turn = agent.turn([bash('touch turn-started; sleep 600')])
    await until('the turn', () => existsSync(join(dsh.workspace, 'turn-started')))
    await agent.cancel()
    expect((await turn).events.findLast(({ type }) => type === 'turn/end').data.reason.kind).toBe('aborted')
  })

  test('plays a turn and records what the model saw, steering included', async () => {
    const agent = await dsh.createAgent()
    const steerFirst = () => agent.steer('Change course').then(() => bash('exit 3'))
    const { requests, results } = await agent.turn([bash('echo one'), steerFirst])
    expect(results.map(({ text }) => text)).toEqual(['one\n', '(no output)\n[exit code: 3]'])
    expect(requests[0].toolNames.toSorted()).toEqual((await agent.toolNames()).toSorted())
    expect(requests[0].system).toBe((await agent.prompt()).text)
    expect(requests.at(-1).messages.map(({ text }) => text)).toContain('Change course')
  })

  test('rejects and grants approvals', async () => {
    const agent = await dsh.createAgent()
    const escalation = bash('echo wide', { sandbox_permissions: 'danger-full-access', justification: 'A test.' })
    expect((await agent.turn([escalation])).results[0].text).toContain('rejected')
    await agent.answerApprovals('allowed-once')
    expect((await agent.turn([escalation])).results[0].text).toBe('wide\n')
    expect(await agent.approvals()).toMatchObject([
      { toolName: 'bash' },
      { reason: expect.stringContaining('A test.') },
    ])
  })

  test('switches preset and runs a PTC program', async () => {
    const agent = await dsh.createAgent()
    await agent.setPreset('ptc')
    const program = 'return (await tools.bash({ description: "Add", command: "echo $((40 + 2))" })).stdout.text'
    const { requests, results } = await agent.turn([runCode(program)])
    expect(requests[0].toolNames).toEqual(['run_code'])
    expect(results[0].text).toContain('42')
  })

  test('scripts a subagent, and runs a slash command', async () => {
    const agent = await dsh.createAgent()
    const child = await agent.subagent([bash('echo "$DSH_SESSION_ID"')])
    expect(child.results[0].text).toBe(`${child.id}\n`)
    expect(child.id).not.toBe(agent.id)
    expect(await agent.command('/permission read-only')).toMatchObject({ kind: 'success' })
    expect((await agent.bash('true')).value.sandbox.mode).toBe('read-only')
  })

  test('forks a conversation, and resumes it after a restart', async () => {
    const agent = await dsh.createAgent({ preset: 'minimal' })
    await agent.turn(['Noted.'], 'Remember this')
    await agent.showInSidebar()
    const fork = await agent.fork()
    expect((await fork.turn()).requests[0].messages[0].text).toBe('Remember this')

    const toolNames = await agent.toolNames()
    await dsh.restart()
    await agent.resume()
    expect((await agent.turn()).requests[0].messages[0].text).toBe('Remember this')
    expect(await agent.toolNames()).toEqual(toolNames)
  })

  test('writes settings', async () => {
    await dsh.updateSettings({ defaultPreset: 'read-only' }, 'permission')
    const agent = await dsh.createAgent()
    expect((await agent.bash('true')).value.sandbox.mode).toBe('read-only')
  })
})

test('installs the packed plugin with its config, and unloads and loads it', async () => {
  await using dsh = await startDsh({ config: { prestart: false } })

  expect((await dsh.cli(['--profile', 'web', '--dump-config'])).stdout).toMatch(
    /dsh-shell-switch\s+config:\s+prestart: false/,
  )
  expect(await dsh.isPluginActive()).toBe(true)
  await dsh.unloadPlugin()
  expect(await dsh.isPluginActive()).toBe(false)
  await dsh.loadPlugin()
  expect(await dsh.isPluginActive()).toBe(true)

  await dsh.kill()
  await expect(dsh.isPluginActive()).rejects.toThrow('DSH did not answer')
})
