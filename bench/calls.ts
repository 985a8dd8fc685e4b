import { setTimeout as pause } from 'node:timers/promises'
import { startDsh, type Agent } from '../test/support/index.ts'
import { median, type Row } from './report.ts'

const RIVAL = 'dsh-tweaks-git-bash-terminal-tool@0.1.0'
const WARM_UP_CALLS = 3

interface Pair {
  ours: Agent
  peer: Agent
  /** The minimal preset's tools take no description. */
  isMinimal?: boolean
}

interface Pace {
  calls: number
  pauseMs: number
}

/** Every command prints `ok`. */
export async function measureLinuxCalls(): Promise<Row[]> {
  await using ourDsh = await startDsh()
  await using peerDsh = await startDsh({ withoutPlugin: true })
  const pairFor = async (preset: string) => ({
    ours: await ourDsh.createAgent({ preset }),
    peer: await peerDsh.createAgent({ preset }),
    isMinimal: preset === 'minimal',
  })
  const [standard, minimal] = [await pairFor('standard'), await pairFor('minimal')]
  const pace = { calls: 100, pauseMs: 100 }
  return [
    { work: '`echo`, Linux, sandboxed', limit: 0.25, ...(await paced(standard, 'echo ok', pace)) },
    { work: 'One external program, Linux', limit: 1, ...(await paced(standard, 'basename /ok', pace)) },
    { work: 'Three-stage pipeline, Linux', limit: 1, ...(await paced(standard, 'echo ok | cat | cat', pace)) },
    { work: 'Back to back, Linux', limit: 1.1, ...(await backToBack(standard, 50)) },
    { work: 'Persistent `echo`, Linux', limit: 0.25, ...(await paced(minimal, 'echo ok', { ...pace, calls: 30 })) },
  ]
}

export async function measureWineCalls(): Promise<Row[]> {
  const machine = { platform: 'windows', permissionMode: 'danger-full-access' } as const
  await using ourDsh = await startDsh(machine)
  await using peerDsh = await startDsh({ ...machine, withoutPlugin: true, plugins: [RIVAL] })
  // The path that its own Discover button fills in.
  await peerDsh.updateSettings({ dialect: 'bash', bashPath: 'C:\\Program Files\\Git\\bin\\bash.exe' }, 'terminal-tool')
  const pair = { ours: await ourDsh.createAgent(), peer: await peerDsh.createAgent() }
  const pace = { calls: 30, pauseMs: 600 }
  return [
    { work: '`echo`, Wine', limit: 0.1, ...(await paced(pair, 'echo ok', pace)) },
    { work: 'One external program, Wine', limit: 1, ...(await paced(pair, 'cygpath -u ok', pace)) },
    { work: 'Three-stage pipeline, Wine', limit: 1, ...(await paced(pair, 'echo ok | gawk 1 | gawk 1', pace)) },
    { work: 'Back to back, Wine', limit: 1.1, ...(await backToBack(pair, 10)) },
  ]
}

/** The two sides take turns, so that a change in the machine's load hits both. */
async function paced({ ours, peer, isMinimal }: Pair, command: string, { calls, pauseMs }: Pace) {
  const times = { ours: [], peer: [] }
  for (let count = -WARM_UP_CALLS; count < calls; count++) {
    for (const [side, agent] of Object.entries({ ours, peer })) {
      await pause(pauseMs)
      const ms = await call(agent, command, isMinimal)
      if (count >= 0) times[side].push(ms)
    }
  }
  return { ours: median(times.ours), peer: median(times.peer), unit: 'ms' }
}

/** By the wall clock, so that work done between the calls counts too. */
async function backToBack({ ours, peer }: Pair, callsInRound: number) {
  const times = { ours: [], peer: [] }
  for (let round = 0; round < 7; round++) {
    for (const [side, agent] of Object.entries({ ours, peer })) {
      await call(agent, 'echo ok')
      const start = performance.now()
      for (let count = 0; count < callsInRound; count++) await call(agent, 'echo ok')
      times[side].push((performance.now() - start) / callsInRound)
      await pause(600)
    }
  }
  return { ours: median(times.ours), peer: median(times.peer), unit: 'ms' }
}

async function call(agent: Agent, command: string, isMinimal = false): Promise<number> {
  const { text, ms } = await (isMinimal ? agent.call('bash', { command }) : agent.bash(command))
  if (text.trim() !== 'ok') throw new Error(`${command} gave ${JSON.stringify(text)}`)
  return ms
}
