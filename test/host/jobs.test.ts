import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { stringify } from 'yaml'
import { bash, runCode, startDsh, tool, until, type Agent, type Dsh } from '../support/index.ts'
import { uniqueSleep } from '../support/processes.ts'

describe.skipIf(process.platform === 'win32')('jobs in real DSH', () => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh()
  })
  afterAll(() => dsh?.stop())

  const readJob = async (agent: Agent, id: string, wait = true) =>
    (await agent.call('job_output', { job_id: id, wait })).value

  test('a command that reaches its timeout moves to a job, with no byte lost or repeated', async () => {
    const agent = await dsh.createAgent()
    const { text, value } = await agent.bash('for i in $(seq 1 200); do printf "$i,好"; sleep 0.01; done; exit 2', {
      timeoutMs: 700,
    })
    const rest = await readJob(agent, value.jobId)

    expect(text).toMatch(/\[still running after 700ms; moved to background job bash-\d+\]$/)
    expect(value.output + rest.text).toBe(Array.from({ length: 200 }, (_, i) => `${i + 1},好`).join(''))
    expect(rest.job).toMatchObject({ status: 'completed', detail: 'exit code: 2' })
  })

  test("with background commands turned off in DSH's row, the timeout kills, as it does in DSH's own tool", async () => {
    const folder = join(dsh.home, '.agent-presets', 'foreground')
    const rows = [{ id: 'tool-bash', name: '@deepseek-ai/dsh-tool-bash', config: { enableRunInBackground: false } }]
    mkdirSync(folder, { recursive: true })
    writeFileSync(
      join(folder, 'agent.cordis.yml'),
      stringify([...rows, { id: 'tool-jobs', name: '@deepseek-ai/dsh-tool-jobs' }]),
    )
    const agent = await dsh.createAgent({ preset: 'foreground' })
    const { text } = await agent.bash('echo begun; sleep 30', { timeoutMs: 500 })
    expect(await agent.toolNames()).toEqual(expect.arrayContaining(['bash', 'job_output']))
    expect(text).toMatch(/^begun\n\[timed out after 500ms\]\n\[killed by signal: SIGTERM\]$/)
    // That is also where `promoteOnTimeout` is read, on DSH 0.2.
    const configs = await dsh.evaluate((ctx) =>
      [...ctx.registry.values()].flatMap(({ name, fibers }) =>
        name === 'tool-bash' ? [...fibers].map(({ config }) => config) : [],
      ),
    )
    expect(configs).toContainEqual({ enableRunInBackground: false })
  })

  test('job_input on a job that has matched and ended gives its output and its end, and takes timeoutMs', async () => {
    const agent = await dsh.createAgent()
    const { jobId } = (await agent.bash('echo 构建完成; exit 3', { run_in_background: true })).value
    await expect.poll(async () => (await agent.call('job_list')).text).toContain('completed')
    const { text, value } = await agent.call('job_input', { job_id: jobId, wait_for: '完成', timeoutMs: 500 })
    expect(text).toBe('构建完成\n[note: the output matched wait_for]\n[status: completed, exit code: 3]')
    expect(value).toMatchObject({ matched: true, job: { label: 'echo 构建完成; exit 3', exitCode: 3 } })
  })

  test('the completion notice reaches the model', async () => {
    const agent = await dsh.createAgent()
    const isFinished = () => agent.evaluate((ctx, self) => ctx.get('jobs').list(self)[0].status === 'completed')
    const { results, requests } = await agent.turn([
      bash('echo done', { run_in_background: true }),
      async () => (await until('the job', isFinished), bash('true')),
    ])
    expect(results[0].text).toMatch(/^started background job bash-\d+$/)
    expect(JSON.stringify(requests.at(-1).messages)).toMatch(/background job bash-\d+ .*finished/)
  })

  test.each(['workspace-write', 'danger-full-access'] as const)(
    'R16: under %s, job_kill and a cancel end a whole pipeline',
    async (mode) => {
      const agent = await dsh.createAgent({ mode })
      const sleep = uniqueSleep()
      const pipeline = `${sleep.command} | ${sleep.command} | (trap '' TERM; ${sleep.command})`

      const { jobId } = (await agent.bash(pipeline, { run_in_background: true })).value
      await expect.poll(sleep.count).toBe(3)
      await agent.call('job_kill', { job_id: jobId })
      expect((await readJob(agent, jobId)).job.status).toBe('killed')
      expect(sleep.count()).toBe(0)

      const cancel = new AbortController()
      const call = agent.bash(pipeline, {}, { signal: cancel.signal })
      await expect.poll(sleep.count).toBe(3)
      cancel.abort()
      expect(await call).toMatchObject({ isError: true, text: 'Error: tool call aborted' })
      expect(sleep.count()).toBe(0)
    },
  )

  test('a call that is already cancelled starts nothing', async () => {
    const agent = await dsh.createAgent()
    expect((await agent.bash('touch started', {}, { signal: AbortSignal.abort() })).isError).toBe(true)
    await agent.bash('true')
    expect(existsSync(join(dsh.workspace, 'started'))).toBe(false)
  })

  test('with the job list full, a timeout kills and says so, and a background call starts nothing', async () => {
    const agent = await dsh.createAgent()
    const [filler, sleep] = [uniqueSleep(), uniqueSleep()]
    for (let count = 0; count < 10; count++) await agent.bash(filler.command, { run_in_background: true })

    expect((await agent.bash(sleep.command, { run_in_background: true })).text).toMatch(/^Error: .*limit/)
    const { text } = await agent.bash(`echo so far; ${sleep.command}`, { timeoutMs: 1500 })
    expect(text).toMatch(
      /^so far\n\[note: the command was killed.*limit.*\]\n\[timed out after 1500ms\]\n\[killed by signal: SIGTERM\]$/,
    )
    expect(sleep.count()).toBe(0)
    await agent.dispose()
    expect(filler.count()).toBe(0)
  })

  test('a job outlives a plugin reload', async () => {
    const agent = await dsh.createAgent()
    const { jobId } = (
      await agent.bash('until [ -e go ]; do sleep 0.05; done; echo after', { run_in_background: true })
    ).value
    await dsh.reloadPlugin()
    await agent.bash('touch go')
    expect((await readJob(agent, jobId)).text).toBe('after\n')
  })

  test('steering moves the command to a job, and the model sees the message in its next request', async () => {
    const agent = await dsh.createAgent()
    const sleep = uniqueSleep()
    const turn = agent.turn([bash(`echo begun; ${sleep.command}`)])
    await expect.poll(sleep.count).toBe(1)
    await agent.steer('Change course')
    const { results, requests } = await turn

    expect(results[0].text).toMatch(
      /^begun\n\[note: the user has sent.*\n\[still running after \d+ms; moved to background job /,
    )
    expect(JSON.stringify(requests[1].messages)).toContain('Change course')
    expect(sleep.count()).toBe(1)
    await agent.dispose()
  })

  test('steering moves a command that began before a plugin reload', async () => {
    const agent = await dsh.createAgent()
    const sleep = uniqueSleep()
    const turn = agent.turn([bash(sleep.command)])
    await expect.poll(sleep.count, { interval: 1 }).toBe(1)
    await dsh.reloadPlugin()
    await agent.steer('Change course')
    expect((await turn).results[0].text).toMatch(/^\[note: the user has sent.*\n\[still running after /)
    await agent.dispose()
  })

  test.each(['timeout', 'steering'])('after a move by %s, only the job tools of that reply run', async (cause) => {
    const agent = await dsh.createAgent()
    const sleep = uniqueSleep()
    const turn = agent.turn([
      [
        bash(sleep.command, cause === 'timeout' ? { timeoutMs: 300 } : {}),
        bash(`touch ${cause}`),
        tool('write', { file_path: join(dsh.workspace, cause), content: 'x' }),
        tool('job_list'),
      ],
      bash('echo next reply'),
    ])
    await expect.poll(sleep.count).toBe(1)
    if (cause === 'steering') await agent.steer('Change course')
    const texts = (await turn).results.map(({ text }) => text)
    const [jobId] = /bash-\d+/.exec(texts[0])
    const held = expect.stringMatching(`^Error: this call was not run: .* job ${jobId}\\.`)
    expect(texts.slice(1)).toEqual([held, held, expect.stringContaining(`${jobId} [bash] running`), 'next reply\n'])
    expect(existsSync(join(dsh.workspace, cause))).toBe(false)
    await agent.dispose()
  })

  test('a job that was asked for holds nothing back, and neither does a move inside a program', async () => {
    const [agent, programmer] = [await dsh.createAgent(), await dsh.createAgent({ preset: 'code' })]
    const asked = await agent.turn([[bash('sleep 60', { run_in_background: true }), bash('echo ran')]])
    expect(asked.results[1].text).toBe('ran\n')
    const program = runCode(`
      const { kind } = await tools.bash({ description: 'Wait', command: 'sleep 60', timeoutMs: 100 })
      return kind + ' ' + (await tools.bash({ description: 'Go on', command: 'echo ran' })).stdout.text`)
    const { results } = await programmer.turn([[program, program]])
    expect(results.map(({ text }) => text.trim())).toEqual(['promoted ran', 'promoted ran'])
    await Promise.all([agent.dispose(), programmer.dispose()])
  })

  test('foregroundSeconds caps the wait, whatever the model asks for', async () => {
    await dsh.updateSettings({ foregroundSeconds: 5 })
    const agent = await dsh.createAgent()
    const { value } = await agent.bash(uniqueSleep().command, { timeoutMs: 600_000 })
    expect(value).toMatchObject({ kind: 'promoted', timeoutMs: 5000 })
    await agent.dispose()
  })
})
