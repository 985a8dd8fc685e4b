import { startDsh, type Dsh } from '../test/support/index.ts'
import { median, type Row } from './report.ts'

const STARTS = 7
const AGENTS = 40

export async function measureOverhead(): Promise<Row[]> {
  await using dsh = await startDsh({ patch: [{ id: 'shell-switch', disabled: true }] })
  const [starts, loads] = [[], []]
  let hostListenersMs: number
  for (let count = 0; count < STARTS; count++) {
    await dsh.restart()
    starts.push(await dsh.evaluate(() => process.uptime() * 1000))
    if (count === STARTS - 1) hostListenersMs = await agentCreatedMs(dsh)
    loads.push(await dsh.evaluate(loadPlugin))
  }
  return [
    {
      work: "Loading the plugin, against DSH's start",
      limit: 0.03,
      unit: 'ms',
      ours: median(loads),
      peer: median(starts),
    },
    { work: "One agent's swap", atMost: 2, unit: 'ms', ours: (await agentCreatedMs(dsh)) - hostListenersMs },
  ]
}

/** Runs inside DSH. */
async function loadPlugin(ctx): Promise<number> {
  const start = performance.now()
  await ctx.plugin({ ...(await ctx.loader.import('dsh-shell-switch')) }, {})
  const ms = performance.now() - start
  if (!ctx.get('shellDiscovery')) throw new Error('The plugin did not load')
  return ms
}

/** The time of all `agent/created` listeners, which is where the swap happens. */
async function agentCreatedMs(dsh: Dsh): Promise<number> {
  await dsh.evaluate((ctx) => {
    let start: number
    const times = (globalThis.benchTimes = [])
    ctx.on('agent/created', () => void (start = performance.now()), { prepend: true })
    ctx.on('agent/created', () => void times.push(performance.now() - start))
  })
  for (let count = 0; count < AGENTS; count++) await (await dsh.createAgent()).dispose()
  return median(await dsh.evaluate(() => globalThis.benchTimes))
}
