// What the plugin costs besides its calls: loading, the swap, and a DSH that holds much.
import { startDsh, type Agent, type Dsh } from '../test/support/index.ts'
import { ECHO } from './mix.ts'
import { median, type Row } from './report.ts'
import { inBash, takeTurns, type Trial } from './timing.ts'

const STARTS = 7
const USUAL = { agents: 3, jobs: 2, storedConversations: 30 }
const PACE = { rounds: 100, warmUps: 10, pauseMs: 50 }

export async function measureLoading(): Promise<Row[]> {
  await using dsh = await startDsh({ patch: [{ id: 'shell-switch', disabled: true }] })
  const [starts, loads] = [[], []]
  for (let count = 0; count < STARTS; count++) {
    await dsh.restart()
    starts.push(await dsh.evaluate(() => process.uptime() * 1000))
    loads.push(await dsh.evaluate(loadPlugin))
  }
  const work = "Loading the plugin, against DSH's start"
  return [{ work, limit: 0.03, unit: 'ms', ours: median(loads), peer: median(starts) }]
}

export async function measureScale(): Promise<Row[]> {
  await using crowded = await startDsh()
  await using usual = await startDsh()
  const agents = [await populate(crowded, 10), await populate(usual, 1)]
  const calls = await takeTurns(
    agents.map((agent) => inBash(agent, ECHO)),
    PACE,
  )
  const swaps = await takeTurns([await swapIn(crowded), await swapIn(usual)], PACE)
  return Object.entries({ call: calls, swap: swaps }).map(([what, [ours, peer]]) => ({
    work: `A ${what} among 10 times as much, against the usual`,
    limit: 1.2,
    unit: 'ms',
    ours,
    peer,
  }))
}

/** Runs inside DSH. */
async function loadPlugin(ctx): Promise<number> {
  const start = performance.now()
  await ctx.plugin({ ...(await ctx.loader.import('dsh-shell-switch')) }, {})
  const ms = performance.now() - start
  if (!ctx.get('shellDiscovery')) throw new Error('The plugin did not load')
  return ms
}

/** Gives one of the live agents. DSH starts anew once the conversations are stored, so that both are equally warm. */
async function populate(dsh: Dsh, factor: number): Promise<Agent> {
  for (let count = 0; count < USUAL.storedConversations * factor; count++) {
    const agent = await dsh.createAgent()
    await agent.turn()
    await agent.dispose()
  }
  await dsh.restart()
  const agents = []
  for (let count = 0; count < USUAL.agents * factor; count++) agents.push(await dsh.createAgent())
  for (const agent of agents) await agent.turn()
  for (const agent of agents.slice(0, USUAL.jobs * factor)) {
    const { value, text } = await agent.bash('sleep 600', { run_in_background: true })
    if (!value?.jobId) throw new Error(`No job started: ${text}`)
  }
  return agents[0]
}

/** The time of all `agent/created` listeners, which is where the swap happens. */
async function swapIn(dsh: Dsh): Promise<Trial> {
  await dsh.evaluate((ctx) => {
    let start: number
    ctx.on('agent/created', () => void (start = performance.now()), { prepend: true })
    ctx.on('agent/created', () => void (globalThis.benchSwapMs = performance.now() - start))
  })
  return async () => {
    await (await dsh.createAgent()).dispose()
    return dsh.evaluate(() => globalThis.benchSwapMs)
  }
}
