import { expect, onTestFinished, test } from 'vitest'
import { HostAgent } from '../../src/host/agent.ts'
import { Host } from '../../src/host/host.ts'
import { createFakeHost, type FakeAgent } from '../doubles/index.ts'
import { logOf } from '../doubles/session.ts'

async function hostOf(generation: '0.1' | '0.2') {
  const host = await createFakeHost({ generation })
  onTestFinished(host.dispose)
  return host
}

async function agentWithNotice(generation: '0.1' | '0.2', summary = 'Heads up') {
  const host = await hostOf(generation)
  const agent = await host.createAgent()
  const pending = [{ summary, text: 'The whole notice.' }]
  new HostAgent(new Host(host.ctx), agent).noticeAfterTurn(() => pending.pop())
  async function turn({ reachesModel }: { reachesModel: boolean }) {
    if (reachesModel) host.request(agent)
    else agent.session.append('turn/start', { turn: 1 })
    await Promise.resolve(host.endTurn(agent))
  }
  return { agent, turn }
}

const sourcesIn = (agent: FakeAgent) =>
  logOf(agent.session).flatMap(({ type, data }) => (type === 'user/message' ? [data.source] : []))

test.each(['0.1', '0.2'] as const)('DSH 0.2 loads a conversation that got a notice on %s', async (generation) => {
  const { agent, turn } = await agentWithNotice(generation)
  await turn({ reachesModel: true })
  const resumed = await (await hostOf('0.2')).resume(agent)
  expect(sourcesIn(resumed)).toEqual([{ kind: 'plugin:shell-switch', form: 'notice', summary: 'Heads up' }])
})

test('a first turn that ends before its request leaves the notice for the next', async () => {
  const { agent, turn } = await agentWithNotice('0.2')
  await turn({ reachesModel: false })
  await turn({ reachesModel: true })
  expect(sourcesIn(await (await hostOf('0.2')).resume(agent))).toHaveLength(1)
})

test('a long summary is cut to whole characters', async () => {
  const { agent, turn } = await agentWithNotice('0.2', `x${'😀'.repeat(100)}`)
  await turn({ reachesModel: true })
  const [{ summary }] = sourcesIn(agent)
  expect([summary.length, summary.isWellFormed()]).toEqual([120, true])
})
