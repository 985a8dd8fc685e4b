import { setTimeout as pause } from 'node:timers/promises'
import type { Agent, CallResult } from '../test/support/index.ts'
import type { Shape } from './mix.ts'
import { median } from './report.ts'

/** Does its work once, checks the result, and gives the milliseconds that it took. */
export type Trial = () => Promise<number>

export interface Pace {
  rounds: number
  warmUps: number
  /** Stands for the model's thinking. */
  pauseMs: number
}

/** The median of each trial. They take turns, so that a change in the machine's load hits them all. */
export async function takeTurns(trials: Trial[], { rounds, warmUps, pauseMs }: Pace): Promise<number[]> {
  const times = trials.map(() => [])
  for (let round = -warmUps; round < rounds; round++) {
    for (const [index, trial] of trials.entries()) {
      await pause(pauseMs)
      const ms = await trial()
      if (round >= 0) times[index].push(ms)
    }
  }
  return times.map(median)
}

export function inBash(agent: Agent, { bash }: Shape): Trial {
  return () => checked(agent.bash(bash), bash)
}

export function inPowerShell(agent: Agent, { pwsh }: Shape): Trial {
  return () => checked(agent.call('pwsh', { description: 'Run', command: pwsh }), pwsh)
}

export async function checked(call: Promise<CallResult>, what: string): Promise<number> {
  const { text, ms } = await call
  if (text.trim() !== 'ok') throw new Error(`${what} gave ${JSON.stringify(text)}`)
  return ms
}
