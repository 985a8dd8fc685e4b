import { describe, expect, test } from 'vitest'
import { Player, Stage } from './player.ts'
import { openRig, type Flavour, type Rig } from './rig.ts'
import { drawSteps } from './steps.ts'
import { MB, SEED, TARGETS, type Target } from './targets.ts'

const FLAVOURS: Flavour[] = ['fresh', 'persistent', 'minimal', 'fresh', 'persistent']
/** Each round has new agents. The first one also warms DSH up, so it sets the mark for those that follow. */
const ROUNDS = 4

describe.each(TARGETS)('load on $name', (target) => {
  test(`${target.agents} agents at a time make ${target.calls} mixed calls, with seed ${SEED}`, async () => {
    await using rig = await openRig(target)
    const stage = new Stage(rig.dsh, !target.isWine)
    await warmUp(rig)
    const before = await rig.holdings()
    const memory: number[] = []

    for (let round = 0; round < ROUNDS; round++) {
      await playRound(rig, stage, target, round)
      expect(stage.faults.slice(0, 8), `${stage.faults.length} faults in round ${round}`).toEqual([])
      await expect.poll(rig.holdings).toEqual(before)
      memory.push(await rig.memoryAfterGc())
      expect(await rig.dsh.evaluate(countWatchedTools), 'ended agents whose services are kept').toBeLessThan(3)
    }

    console.log(target.name, stage.tally, 'MB after each round:', memory.map((bytes) => (bytes / MB).toFixed(1)).join())
    expect(memory.at(-1) - memory[0]).toBeLessThan(10 * MB)
    expect(rig.dsh.stderr).not.toMatch(/MaxListeners|unhandled|uncaught/i)
    // A run in which calls mostly went unchecked would prove nothing.
    expect(stage.tally['met a reload'] ?? 0).toBeLessThan(target.calls / 4)
  })

  test.each(['fresh', 'persistent'] as const)('one long-lived %s agent keeps nothing per call', async (flavour) => {
    await using rig = await openRig(target)
    const agent = await rig.createAgent(flavour)
    const calls = Math.ceil(target.calls / 20)
    async function memoryAfterCalls() {
      for (let call = 0; call < calls; call++)
        expect((await agent.bash(`printf %30000s ${call}`)).text).toBe(String(call).padStart(30_000))
      return rig.memoryAfterGc()
    }
    const [first, second] = [await memoryAfterCalls(), await memoryAfterCalls()]
    console.log(target.name, flavour, 'bytes kept per call:', Math.round((second - first) / calls))
    expect(second - first).toBeLessThan(MB + calls * 1000)
  })
})

/** DSH opens a few things at first use and keeps them. */
async function warmUp(rig: Rig): Promise<void> {
  for (const flavour of new Set(FLAVOURS)) {
    const agent = await rig.createAgent(flavour)
    await agent.call('bash', flavour === 'minimal' ? { command: 'true' } : { description: 'Warm up', command: 'true' })
    await agent.dispose()
  }
  await expect.poll(rig.holdings).toMatchObject({ processes: [], children: 0, pipes: 0 })
}

async function playRound(rig: Rig, stage: Stage, { agents, calls, isWine }: Target, round: number): Promise<void> {
  const shells = shellSettings(rig, isWine)
  const each = Math.ceil(calls / ROUNDS / agents)
  const steps = await drawSteps(SEED * ROUNDS + round, each * agents, `r${round}`)
  const players: Player[] = []
  for (let index = 0; index < agents; index++) {
    const flavour = FLAVOURS[index % FLAVOURS.length]
    const agent = await rig.createAgent(flavour, {}, shells[(index + round) % shells.length])
    await agent.evaluate(watchTool)
    players.push(new Player(stage, agent, flavour))
  }
  await Promise.all(players.map((player, index) => player.play(steps.slice(index * each, (index + 1) * each))))
}

/** A third of the agents get BusyBox, under Wine only where DSH_TEST_BUSYBOX names one. */
function shellSettings({ dsh }: Rig, isWine: boolean): object[] {
  const [bash, program] = [{ dialect: 'bash' }, process.env.DSH_TEST_BUSYBOX]
  if (!isWine) return [bash, bash, { dialect: 'busybox' }]
  return program ? [bash, bash, { dialect: 'busybox', busyboxPath: dsh.machine.path(program) }] : [bash]
}

/** Runs inside DSH. The tool holds all of its agent's services, so it shows a leak too small for the heap's size to. */
function watchTool(ctx, agent): void {
  const watched = ((globalThis as any).watchedTools ??= [])
  watched.push(new WeakRef(ctx.tools.get('bash', agent).execute))
}

function countWatchedTools(): number {
  return (globalThis as any).watchedTools.filter((tool) => tool.deref()).length
}
