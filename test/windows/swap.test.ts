import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { bash, runCode, startDsh, tool, type Agent, type Dsh } from '../support/index.ts'

const FULL = 'danger-full-access'
const shellsIn = (names: string[]) => names.filter((name) => /^(bash|pwsh)$/.test(name)).sort()
const shellsOf = async (agent: Agent) => shellsIn(await agent.toolNames())
const notices = async (agent: Agent) =>
  (await agent.events()).filter(({ data }) => data?.source?.plugin === 'shell-switch')

let dsh: Dsh
beforeAll(async () => {
  dsh = await startDsh({ platform: 'windows' })
})
afterAll(() => dsh?.stop())

test('with no configuration and full access, the model sees bash and no pwsh, and its commands run in MSYS2', async () => {
  const agent = await dsh.createAgent({ mode: FULL })
  const { requests, results } = await agent.turn([bash('echo "$OSTYPE"; cygpath -w /')])

  expect(shellsIn(requests[0].toolNames)).toEqual(['bash'])
  expect(requests[0].system).toContain('Your shell is Git Bash')
  expect(requests[0].system).not.toContain('pwsh')
  expect(
    Buffer.byteLength(JSON.stringify((await agent.tools()).find(({ name }) => name === 'bash'))),
  ).toBeLessThanOrEqual(2400)
  expect(results[0].text).toMatch(/^(cygwin|msys)\nC:\\Program Files\\Git\\?\n$/)
  expect(shellsIn((await agent.subagent()).requests[0].toolNames)).toEqual(['bash'])
  expect([await shellsOf(await agent.fork()), await shellsOf(await agent.resume())]).toEqual([['bash'], ['bash']])
})

test("PTC's generated SDK shows bash and not pwsh", async () => {
  const agent = await dsh.createAgent({ preset: 'code', mode: FULL })
  const { requests, results } = await agent.turn([
    runCode(`return (await tools.bash({ description: 'x', command: 'echo $((6 * 7))' })).stdout.text`),
  ])
  expect(requests[0].system).toMatch(/^\s+bash[:(]/m)
  expect(requests[0].system).not.toMatch(/^\s+pwsh[:(]/m)
  expect(results[0].text).toContain('42')
})

test('the cordis and minimal presets get it, and minimal stays persistent', async () => {
  expect(await shellsOf(await dsh.createAgent({ preset: 'cordis', mode: FULL }))).toEqual(['bash'])
  const agent = await dsh.createAgent({ preset: 'minimal', mode: FULL })
  const { requests, results } = await agent.turn([
    tool('bash', { command: 'cd /c; x=中' }),
    tool('bash', { command: 'echo $PWD $x' }),
  ])
  expect([shellsIn(requests[0].toolNames), results[1].text]).toEqual([['bash'], '/c 中\n'])
})

test('R34: confined, pwsh is the default, and bash runs only the one call that the user approves', async () => {
  const agent = await dsh.createAgent()
  await agent.answerApprovals('allowed-once')
  const escalate = { sandbox_permissions: FULL, justification: 'It needs bash.' }
  const { requests, results } = await agent.turn([
    bash('echo >refused'),
    bash('echo >approved', escalate),
    bash('echo >again'),
  ])

  expect(shellsIn(requests[0].toolNames)).toEqual(['bash', 'pwsh'])
  expect(requests[0].system).toContain('`pwsh` is your default shell')
  expect((await agent.prompt()).sections.find(({ name }) => name === 'tool:pwsh').text).not.toBe('')
  expect(results[0].text).toMatch(/cannot start inside the Windows sandbox.*pwsh.*sandbox_permissions/)
  expect(['refused', 'approved', 'again'].map((name) => existsSync(join(dsh.workspace, name)))).toEqual([
    false,
    true,
    false,
  ])
})

test('confined, the user is told once, at no cost of a model call', async () => {
  const agent = await dsh.createAgent()
  expect((await agent.turn()).requests).toHaveLength(1)
  await (await agent.resume()).turn()
  expect(await notices(agent)).toMatchObject([
    { data: { source: { summary: expect.stringContaining('Full access') } } },
  ])
})

test('confined, a subagent and the minimal preset just keep pwsh', async () => {
  const agent = await dsh.createAgent()
  await agent.turn()
  expect(shellsIn((await agent.subagent()).requests[0].toolNames)).toEqual(['pwsh'])
  expect(await shellsOf(await dsh.createAgent({ preset: 'minimal' }))).toEqual(['pwsh'])
})

test('after the first request, a change of mode adds tools and takes none away', async () => {
  const agent = await dsh.createAgent({ mode: FULL })
  await agent.turn()
  await agent.setMode('workspace-write')
  expect(await shellsOf(agent)).toEqual(['bash', 'pwsh'])
  await agent.setMode(FULL)
  expect(await shellsOf(await agent.resume())).toEqual(['bash', 'pwsh'])
})
