import { setTimeout as delay } from 'node:timers/promises'
import { expect } from 'vitest'
import { FULL, pluginHost, type Options } from '../../tools/plugin-host.ts'

/** An agent whose commands the test plays. */
export async function jobHost(options: Options) {
  const world = await pluginHost({ mode: FULL, ...options, config: { prestart: false, ...options.config } })
  const agent = await world.host.createAgent()
  /** A command that has started, and the call that waits for it. */
  async function begin(args: object = {}, signal?: AbortSignal) {
    const count = world.commands.length
    const result = world.run(agent, 'hold', { timeoutMs: 1000, ...args }, signal)
    await expect.poll(() => world.commands.length, { interval: 1 }).toBe(count + 1)
    return { result, command: world.commands[count] }
  }
  /** Lets time pass in steps too small to reach a timeout, for a result that also waits for a thread. */
  async function eventually<Result>(result: Promise<Result>): Promise<Result> {
    for (;;) {
      const settled = await Promise.race([result, delay(5, undefined)])
      if (settled) return settled
      await world.clock.advance(10)
    }
  }
  const read = (id: string, wait = false) => world.host.call(agent, 'job_output', { job_id: id, wait })
  return { ...world, agent, begin, eventually, read }
}
