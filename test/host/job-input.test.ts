import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { bash, runCode, startDsh, tool, until, type Agent, type Dsh } from '../support/index.ts'
import { converse, testServersAndPrompts } from '../support/job-scenes.ts'
import { uniqueSleep } from '../support/processes.ts'

describe.skipIf(process.platform === 'win32')('servers and prompts in real DSH', () => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh()
  })
  afterAll(() => dsh?.stop())

  const startCat = async (agent: Agent) => (await agent.bash('cat', { interactive: true })).value.jobId
  const input = (agent: Agent, id: string, more: object) => agent.call('job_input', { job_id: id, ...more })

  testServersAndPrompts(() => dsh, 'python3')

  test('answers npm init', async () => {
    const questions = ['package name', 'version', 'description', 'entry point', 'test command', 'git repository']
    const answers = { 'package name': 'shop', description: '一家小店' }
    // Whether npm asks for the type depends on its version.
    const prompts = [...questions, 'keywords', 'author', 'license'].map((name): [string, string] => [
      `^${name}: `,
      `${answers[name] ?? ''}\n`,
    ])
    const agent = await dsh.createAgent()
    const asksType = Number.parseInt((await agent.bash('npm --version')).text) >= 11
    if (asksType) prompts.push(['^type: ', '\n'])
    const command = 'mkdir shop && cd shop && npm init --no-update-notifier --cache ../npm-cache'
    await converse(agent, command, [...prompts, ['Is this OK\\?', 'yes\n']])
    expect(JSON.parse(readFileSync(join(dsh.workspace, 'shop/package.json'), 'utf8'))).toMatchObject({
      name: 'shop',
      description: '一家小店',
    })
  })

  test('stages one of two hunks with git add -p', async () => {
    const agent = await dsh.createAgent()
    await agent.bash(`git init -q repo && cd repo && seq 30 > f && git add f && sed -i '2s/$/甲/; 29s/$/乙/' f`)
    const prompts: [string, string][] = [
      ['\\(1/2\\) Stage this hunk', 'n\n'],
      ['\\(2/2\\) Stage this hunk', 'y\n'],
    ]
    await converse(agent, 'git add -p', prompts, { workdir: 'repo' })
    expect((await agent.bash('git -C repo show :f | grep -v "^[0-9]*$"')).text).toBe('29乙\n')
  })

  test('a command that ends first gives the ordinary result, and one that never matches holds the reply', async () => {
    const agent = await dsh.createAgent({ mode: 'danger-full-access' })
    const { results } = await agent.turn([
      [
        bash('echo port taken; exit 3', { wait_for: 'ready' }),
        bash('sleep 60 &', { wait_for: 'ready' }),
        bash('sleep 60', { wait_for: 'ready', timeoutMs: 200 }),
        bash('echo fetch'),
      ],
    ])
    expect(results.map(({ text }) => text)).toEqual([
      'port taken\n[exit code: 3]',
      expect.stringContaining('start a server without &'),
      expect.stringMatching(/^\[note: nothing matched wait_for\]\n\[still running after 200ms; moved to background/),
      expect.stringContaining('this call was not run'),
    ])
    await agent.dispose()
  })

  test('a line is found in the middle of a flood, and a pattern that backtracks leaves DSH free', async () => {
    const [agent, other] = [await dsh.createAgent(), await dsh.createAgent()]
    const flood = await agent.bash('seq 500000; echo 就绪; seq 500000; sleep 60', { wait_for: '^就绪$' })
    expect(flood.value.matched).toBe(true)
    const cancel = new AbortController()
    const command = `echo ${'a'.repeat(60)}!; touch printed; sleep 60`
    const stuck = agent.bash(command, { wait_for: '^(a+)+$' }, { signal: cancel.signal })
    await until('the line', () => existsSync(join(dsh.workspace, 'printed')))
    expect((await other.bash('sleep 0.3; echo free')).text).toBe('free\n')
    cancel.abort()
    expect((await stuck).text).toBe('Error: tool call aborted')
    await agent.dispose()
  })

  test('a job with more rights than the conversation takes only input that the user approves', async () => {
    const agent = await dsh.createAgent({ mode: 'danger-full-access' })
    const id = (await agent.bash('bash', { interactive: true, wait_for: 'x', timeoutMs: 1 })).value.jobId
    await input(agent, id, { text: 'echo begun\n', wait_for: 'begun' })
    await agent.setMode('read-only')
    const touch = (name: string) =>
      tool('job_input', { job_id: id, text: `touch ${name}; echo ok\n`, wait_for: '^ok$' })
    expect((await agent.turn([touch('rejected')])).results[0].text).toMatch(/^Error: nothing was typed.*rejected$/)
    await agent.answerApprovals('allowed-once')
    const { results } = await agent.turn([touch('approved'), tool('job_input', { job_id: id, timeout_ms: 1 })])

    expect(results[0].text).toMatch(/^ok\n/)
    expect(['rejected', 'approved'].filter((name) => existsSync(join(dsh.workspace, name)))).toEqual(['approved'])
    expect((await agent.approvals()).map(({ reason }) => reason)).toEqual(
      ['rejected', 'approved'].map(
        (name) => `type into job ${id} ("bash"), which runs with danger-full-access: "touch ${name}; echo ok\\n"`,
      ),
    )
    await agent.dispose()
  })

  test("another agent cannot type, and a plugin reload does not cost the job's own agent its input", async () => {
    const [agent, other] = [await dsh.createAgent(), await dsh.createAgent()]
    const id = await startCat(agent)
    expect((await input(other, id, { text: 'theirs\n' })).text).toMatch(/^Error: unknown job/)
    await dsh.reloadPlugin()
    expect((await input(agent, id, { text: 'ours', eof: true, timeout_ms: 60_000 })).text).toBe(
      'ours\n[status: completed, exit code: 0]',
    )
  })

  test('after Stop the job is still listed, and ending it leaves no process', async () => {
    const agent = await dsh.createAgent()
    const sleep = uniqueSleep()
    const command = `${sleep.command} & read -r; ${sleep.command}`
    const id = (await agent.bash(command, { interactive: true })).value.jobId
    const turn = agent.turn([tool('job_input', { job_id: id, text: '\n', wait_for: 'never' })])
    await expect.poll(sleep.count).toBe(2)
    await agent.cancel()
    await turn
    expect((await agent.call('job_list')).value).toMatchObject([{ id, label: command, status: 'running' }])
    await agent.call('job_kill', { job_id: id })
    await expect.poll(sleep.count).toBe(0)
  })

  test('a program can drive a job', async () => {
    const agent = await dsh.createAgent({ preset: 'code' })
    const { results } = await agent.turn([
      runCode(`
        const { jobId } = await tools.bash({ description: 'Ask', command: 'echo go; cat', interactive: true, wait_for: 'go' })
        const { text, job } = await tools.job_input({ job_id: jobId, text: '好', eof: true, timeout_ms: 60000 })
        return text + job.exitCode`),
    ])
    expect(results[0].text).toBe('好0')
  })

  test.each([{ dialect: 'zsh' }, { dialect: 'busybox' }, { dialect: 'bash', persistent: 'always' }])(
    'works with %o',
    async (settings) => {
      await dsh.updateSettings(settings)
      const agent = await dsh.createAgent()
      const run = (command: string, more = {}) =>
        agent.call(settings.dialect === 'zsh' ? 'zsh' : 'bash', bash(command, more).args)
      await run('export KEPT=kept')
      const asking = await run('printf "? "; read -r a; echo "<$a>"', { interactive: true, wait_for: '\\? ' })
      expect((await input(agent, asking.value.jobId, { text: '好\n', wait_for: '>' })).text).toMatch(/^<好>\n/)
      const server = await run('echo "up $KEPT"; sleep 60', { wait_for: 'up' })
      expect(server.value.output).toMatch(settings.persistent ? /^up kept\n/ : /^up \n/)
      await agent.dispose()
    },
  )
})
