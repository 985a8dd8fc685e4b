import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { FULL, GENERATIONS, pluginHost, settle } from '../../tools/plugin-host.ts'
import { chunked, cuts } from '../shell/output/chunks.ts'

describe.each(GENERATIONS)('DSH %s', (generation) => {
  async function jobHost() {
    const world = await pluginHost({ generation, mode: FULL, config: { prestart: false } })
    const agent = await world.host.createAgent()
    /** A command that has started, and the call that waits for it. */
    async function begin(args: object = {}, signal?: AbortSignal) {
      const count = world.commands.length
      const result = world.run(agent, 'hold', { timeoutMs: 1000, ...args }, signal)
      await expect.poll(() => world.commands.length, { interval: 1 }).toBe(count + 1)
      return { result, command: world.commands[count] }
    }
    const read = (id: string, wait = false) => world.host.call(agent, 'job_output', { job_id: id, wait })
    return { ...world, agent, begin, read }
  }

  test("a background job has the host's kind of owner, both streams, and a notice", async () => {
    const { host, agent, begin, read } = await jobHost()
    const { result, command } = await begin({ run_in_background: true })
    const { value, text } = await result
    expect(text).toBe(`started background job ${value.jobId}`)
    expect(host.jobs.spec(value.jobId).owner).toBe(generation === '0.2' ? agent.id : agent)
    command.print('out\n')
    command.print('err\n', 'stderr')
    command.end(3)
    await expect.poll(() => host.notices(agent)).toHaveLength(1)
    expect((await read(value.jobId)).text).toBe('out\n[stderr]\nerr\n[status: completed, exit code: 3]')
    expect(host.warnings).toEqual([])
  })

  test('wherever the timeout falls, no byte is lost or repeated', async () => {
    const { clock, begin, read } = await jobHost()
    const whole = Array.from({ length: 12 }, (_, index) => `第${index}行😀\n`).join('')
    const property = fc.asyncProperty(fc.nat(Buffer.byteLength(whole)), cuts, async (timeoutAt, sizes) => {
      const { result, command } = await begin()
      command.print(Buffer.from(whole).subarray(0, timeoutAt))
      await settle()
      await clock.advance(1000)
      const { value, text } = await result
      expect(text).toMatch(/\[still running after 1000ms; moved to background job bash-\w+\]$/)
      let seen = value.output
      for (const chunk of chunked(Buffer.from(whole).subarray(timeoutAt), sizes)) {
        command.print(chunk)
        seen += (await read(value.jobId)).value.text
      }
      command.end(0)
      expect(seen + (await read(value.jobId, true)).value.text).toBe(whole)
    })
    await fc.assert(property, { seed: 2, numRuns: 20 })
  })

  test("steering moves a command to a job, which the call's cancel no longer reaches and job_kill does", async () => {
    const { host, agent, clock, begin, read } = await jobHost()
    const cancel = new AbortController()
    const { result, command } = await begin({}, cancel.signal)
    host.steer(agent)
    await clock.advance(300)
    const { jobId, output } = (await result).value
    expect(output).toBe('[note: the user has sent a message; read it first]')
    agent.inbox.nextStep.length = 0
    cancel.abort()
    await settle()
    expect(command.spawn.child.alive()).toBe(true)
    await host.call(agent, 'job_kill', { job_id: jobId })
    expect((await read(jobId, true)).text).toMatch(/\[status: killed, signal: SIGKILL\]$/)
  })

  test.each([0, 300])('steering still moves a command whose plugin was unloaded %i ms into it', async (afterMs) => {
    const { host, agent, clock, begin, unload } = await jobHost()
    const { result } = await begin()
    await clock.advance(afterMs)
    await unload()
    await clock.advance(300)
    host.steer(agent)
    await clock.advance(1)
    expect((await result).value.output).toBe('[note: the user has sent a message; read it first]')
  })

  test('no timer of a command throws once its agent has ended', async () => {
    const { host, agent, clock, begin } = await jobHost()
    const { result, command } = await begin()
    await host.disposeAgent(agent)
    await clock.advance(300)
    command.end(0)
    expect((await result).value.kind).toBe('foreground')
    expect(host.warnings).toEqual([])
  })

  test('with the job list full, a timeout kills, keeps the output and says why', async () => {
    const { host, agent, clock, begin } = await jobHost()
    host.jobs.fill(agent)
    const { result, command } = await begin()
    command.print('so far')
    await clock.advance(1000)
    expect((await result).text).toMatch(
      /^so far\n\[note: .*job limit reached.*\]\n\[timed out after 1000ms\]\n\[killed by signal: SIGKILL\]$/,
    )
  })

  test('a job that outruns its reader names the file that has it all', async () => {
    const { begin, read } = await jobHost()
    const { result, command } = await begin({ run_in_background: true })
    command.print('line\n'.repeat(20_000))
    command.end(0)
    const { text } = await read((await result).value.jobId, true)
    expect(text).toMatch(/\[some output was dropped from memory; full output: .*stdout\.log\]/)
  })
})
