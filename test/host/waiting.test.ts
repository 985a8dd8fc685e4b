import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { bash, startDsh, tool, until, type Agent, type Dsh } from '../support/index.ts'

describe.skipIf(process.platform === 'win32').each(['bash', 'host'])('with the %s dialect', (dialect) => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh({ config: { dialect, sleepGuard: true, runShellTool: true } })
  })
  afterAll(() => dsh?.stop())

  /** A job that has printed a line and runs until it is killed. */
  async function startJob(agent: Agent): Promise<string> {
    const { value } = await agent.bash(`echo so far; touch ${agent.id}; sleep 600`, { run_in_background: true })
    await until('the job', () => existsSync(join(dsh.workspace, agent.id)))
    return value.jobId
  }

  test('sleepGuard refuses a long pause before anything runs, and lets short ones through', async () => {
    const agent = await dsh.createAgent()
    const { results } = await agent.turn([
      bash('touch ran; sleep 1m'),
      tool('run_shell', { command: 'touch ran; sleep 60', run_in_background: true }),
      bash('touch ran; nice sleep 60'),
      bash('touch ran; env A=1 sleep 60'),
      bash('until true; do sleep 2; done; echo "sleep 60" # sleep 60'),
    ])
    const refusal = expect.stringMatching(/pauses for 60 seconds.*run_in_background: true in the bash tool/)
    expect(results.map(({ text }) => text)).toEqual([refusal, refusal, refusal, refusal, 'sleep 60\n'])
    expect(existsSync(join(dsh.workspace, 'ran'))).toBe(false)
  })

  test('sleepGuard tells the minimal preset what it can do without jobs', async () => {
    const agent = await dsh.createAgent({ preset: 'minimal' })
    expect((await agent.call('bash', { command: 'sleep 60' })).text).toContain('writes to a file')
  })

  test('steering ends a job_output wait, refuses the next one, and reaches the model', async () => {
    const agent = await dsh.createAgent()
    const jobId = await startJob(agent)
    const wait = (ms: number) => tool('job_output', { job_id: jobId, wait: true, timeout_ms: ms })
    await agent.evaluate((ctx, self) => {
      ctx.on('tools/execute', (call, next) => {
        if (call.agent === self) self.isWaiting = true
        return next()
      })
    })
    const turn = agent.turn([[wait(600_000), wait(600_000)], wait(1)])
    await until('the wait', () => agent.evaluate((_ctx, self) => self.isWaiting))
    await agent.steer('Change course')
    const { results, requests } = await turn
    expect(results.map(({ text }) => text)).toEqual([
      'so far\n[status: running, user steered]',
      expect.stringContaining('a message that you have not read'),
      '(no new output)\n[status: running]',
    ])
    expect(requests[1].messages.map(({ text }) => text)).toContain('Change course')
    await agent.dispose()
  })

  test('foregroundSeconds ends a job_output wait, and kills no command', async () => {
    const [waiter, runner] = [await dsh.createAgent(), await dsh.createAgent()]
    const jobId = await startJob(waiter)
    await dsh.updateSettings({ foregroundSeconds: 5, sleepGuard: false })
    const [waited, ran] = await Promise.all([
      waiter.call('job_output', { job_id: jobId, wait: true, timeout_ms: 600_000 }),
      runner.bash('sleep 7; echo done'),
    ])
    expect(waited).toMatchObject({ isError: false, text: 'so far\n[status: running, waits are limited to 5 s]' })
    // DSH 0.1's own tool cannot move a command to the background, so it is left to finish.
    const ended = dialect === 'host' ? ran : await runner.call('job_output', { job_id: ran.value.jobId, wait: true })
    expect(ended.text).toMatch(/^done\n/)
  })
})
