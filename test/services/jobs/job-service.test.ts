import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { GENERATIONS, settle } from '../../tools/plugin-host.ts'
import { chunked, cuts } from '../../shell/output/chunks.ts'
import { jobHost } from './job-host.ts'

describe.each(GENERATIONS)('DSH %s', (generation) => {
  test("a background job has the host's kind of owner, both streams, and a notice", async () => {
    const { host, agent, begin, read } = await jobHost({ generation })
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
    const { clock, begin, read } = await jobHost({ generation })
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
    const { host, agent, clock, begin, read } = await jobHost({ generation })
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
    const { host, agent, clock, begin, unload } = await jobHost({ generation })
    const { result } = await begin()
    await clock.advance(afterMs)
    await unload()
    await clock.advance(300)
    host.steer(agent)
    await clock.advance(1)
    expect((await result).value.output).toBe('[note: the user has sent a message; read it first]')
  })

  test('no timer of a command throws once its agent has ended', async () => {
    const { host, agent, clock, begin } = await jobHost({ generation })
    const { result, command } = await begin()
    await host.disposeAgent(agent)
    await clock.advance(300)
    command.end(0)
    expect((await result).value.kind).toBe('foreground')
    expect(host.warnings).toEqual([])
  })

  test('with the job list full, a timeout kills, keeps the output and says why', async () => {
    const { host, agent, clock, begin } = await jobHost({ generation })
    host.jobs.fill(agent)
    const { result, command } = await begin()
    command.print('so far')
    await clock.advance(1000)
    expect((await result).text).toMatch(
      /^so far\n\[note: .*job limit reached.*\]\n\[timed out after 1000ms\]\n\[killed by signal: SIGKILL\]$/,
    )
  })

  test('a job that outruns its reader names the file that has it all', async () => {
    const { begin, read } = await jobHost({ generation })
    const { result, command } = await begin({ run_in_background: true })
    command.print('line\n'.repeat(20_000))
    command.end(0)
    const { text } = await read((await result).value.jobId, true)
    expect(text).toMatch(/\[some output was dropped from memory; full output: .*stdout\.log\]/)
  })
})

describe("DSH 0.2's job list, while a command runs in the foreground", () => {
  async function liveCall(options = {}, signal?: AbortSignal) {
    const world = await jobHost({ generation: '0.2', ...options })
    const call = await world.begin({}, signal)
    const jobs = () => world.host.jobs.list(world.agent)
    return { ...world, ...call, jobs }
  }

  test('shows its output as it comes, takes none of it, and keeps no trace of a command that has ended', async () => {
    const { host, agent, command, result, jobs, read } = await liveCall()
    expect(jobs()).toMatchObject([{ label: 'hold', status: 'running' }])
    let shown = ''
    const watch = async () => (shown += (await read(jobs()[0].id)).value.text)
    command.print('one\n下载')
    await expect.poll(watch).toBe('one\n下载')
    command.print('完成\n')
    await expect.poll(watch).toBe('one\n下载完成\n')
    command.end(3)
    expect((await result).text).toBe('one\n下载完成\n[exit code: 3]')
    expect([jobs(), host.notices(agent), host.warnings]).toEqual([[], [], []])
  })

  test("a stop there reads as from DSH's own tool", async () => {
    const { host, agent, command, result, jobs } = await liveCall()
    command.print('so far\n')
    host.ctx.get('jobs').kill(jobs()[0].id, agent.id, 'cancelled by the user')
    expect(await result).toMatchObject({
      text: 'so far\n[stopped: cancelled by the user]\n[killed by signal: SIGKILL]',
      value: { stopped: 'cancelled by the user', timedOut: false },
    })
    expect([jobs(), host.notices(agent)]).toEqual([[], []])
  })

  test('a cancel leaves neither a job nor a notice', async () => {
    const cancel = new AbortController()
    const { host, agent, result, jobs } = await liveCall({}, cancel.signal)
    cancel.abort()
    expect((await result).text).toBe('Error: tool call aborted')
    expect([jobs(), host.notices(agent)]).toEqual([[], []])
  })

  test('at the timeout it stays as the same job, whose end is then announced', async () => {
    const { host, agent, clock, command, result, jobs } = await liveCall()
    const [{ id }] = jobs()
    await clock.advance(1000)
    expect((await result).value.jobId).toBe(id)
    command.end(0)
    await expect.poll(() => host.notices(agent)).toHaveLength(1)
  })

  test('a full list does not prevent it', async () => {
    const { host, agent, run } = await jobHost({ generation: '0.2' })
    host.jobs.fill(agent)
    expect((await run(agent, 'true')).text).toBe('ran\n')
  })

  test('with promoteOnTimeout off it is no job, the timeout kills, and the model is told so', async () => {
    const { host, agent, clock, result, jobs, begin } = await liveCall({ promoteOnTimeout: false })
    expect(jobs()).toEqual([])
    await clock.advance(1000)
    expect((await result).text).toBe('(no output)\n[timed out after 1000ms]\n[killed by signal: SIGKILL]')
    expect(host.ctx.get('tools').get('bash', agent).description).toContain('outlasts its timeout is killed')
    const asked = await begin({ wait_for: 'up' })
    await clock.advance(1000)
    expect((await asked.result).value).toMatchObject({ kind: 'promoted', matched: false })
  })
})
