import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { startDsh, tool, type Agent, type Dsh } from '../support/index.ts'
import { uniqueSleep } from '../support/processes.ts'

const DIALECTS = ['bash', 'zsh', ...(process.platform === 'linux' ? ['busybox'] : [])]

describe.skipIf(process.platform === 'win32').each(DIALECTS)('a persistent %s in real DSH', (chosen) => {
  const dialect = chosen === 'zsh' ? 'zsh' : 'bash'
  let dsh: Dsh
  let inner: string
  beforeAll(async () => {
    dsh = await startDsh({ config: { dialect: chosen, persistent: 'always' } })
    mkdirSync(join(dsh.workspace, 'inner'))
    inner = realpathSync(join(dsh.workspace, 'inner'))
  })
  afterAll(() => dsh?.stop())

  const call = (agent: Agent, command: string, more = {}, options = {}) =>
    agent.call(dialect, { description: 'Run', command, ...more }, options)

  async function open(options = {}) {
    const agent = await dsh.createAgent(options)
    const run = async (command: string, more = {}) => (await call(agent, command, more)).text
    await agent.turn([tool(dialect, { description: 'Run', command: 'cd inner; kept=yes' })])
    return { agent, run, state: () => run('echo "$PWD ${kept-lost}"') }
  }

  async function cancelOnceRunning(agent: Agent, command: (sleep: string) => string) {
    const [sleep, cancel] = [uniqueSleep(), new AbortController()]
    const running = call(agent, command(sleep.command), {}, { signal: cancel.signal })
    await expect.poll(sleep.count).toBeGreaterThan(0)
    cancel.abort()
    expect((await running).text).toBe('Error: tool call aborted')
    expect(sleep.count()).toBe(0)
  }

  test('an EXIT trap that a call leaves never fires, and the model is told', async () => {
    const { agent, run } = await open()
    const fired = join(inner, `fired-${randomUUID()}`)
    expect(await run(`t=a; trap 'echo "$t" >${fired}' EXIT; false`)).toMatch(/EXIT trap was removed.*exit code: 1/s)
    expect(await run('echo $?; t=b')).toBe('1\n')
    expect(await run("(trap 'echo own' EXIT)")).toBe('own\n')
    const job = /(?:bash|zsh)-\d+/.exec(await run('sleep 1', { timeoutMs: 200 }))[0]
    await agent.call('job_input', { job_id: job, wait_for: 'never' })
    await agent.dispose()
    expect(existsSync(fired)).toBe(false)
  })

  test("a command's own EXIT trap fires as its job ends", async () => {
    const { agent, run } = await open()
    const job = /(?:bash|zsh)-\d+/.exec(await run("trap 'echo cleaned up' EXIT; sleep 1", { timeoutMs: 200 }))[0]
    expect((await agent.call('job_input', { job_id: job, wait_for: 'never' })).text).toMatch(/^cleaned up\n/)
  })

  test('a job is told what earlier calls set up without it', async () => {
    const { run } = await open()
    expect(await run('true', { run_in_background: true })).not.toContain('note')
    await run('export MODE=test')
    expect(await run('true', { run_in_background: true })).toContain(
      'without what earlier calls set up (`export MODE=test`)',
    )
    expect(await run('export MODE=test; true', { run_in_background: true })).not.toContain('note')
  })

  test('directory, variables, functions, aliases, options, $? and children last', async () => {
    const { agent, run, state } = await open()
    const sleep = uniqueSleep()
    await run(`greet() { echo "hi $1"; }; alias say='greet'; set -o pipefail; ${sleep.command} & (exit 5)`)

    expect(await run('echo $?; say there; false | true')).toBe('5\nhi there\n[exit code: 1]')
    expect(await state()).toBe(`${inner} yes\n`)
    expect((await call(agent, 'true')).meta.cwd).toBe(inner)
    expect(sleep.count()).toBe(1)
    await agent.dispose()
    await expect.poll(sleep.count).toBe(0)
  })

  test('nothing that a command says or prints hangs the shell or loses its state', async () => {
    const { run, state } = await open()
    const awkward = [
      'if then',
      'echo "unclosed',
      'echo $(',
      'cat <<END\nno end',
      'echo \\',
      'echo $((1/0))',
      'cat',
      'read -r line',
      'printf unended',
      'break',
      'continue',
      String.raw`printf '\036%s0\0/\0\0\0' 0123456789abcdef01234567`,
      String.raw`printf '\036'`,
      'exec >/dev/null 2>&1',
      'exec </dev/null',
      'IFS=0',
      'set -a',
      'set -u',
      'printf() { :; }; read() { :; }',
      'alias cd=false',
      'set | head -c 2000 >&2',
      'PATH=/absent',
    ]
    for (const command of awkward) {
      await run(command)
      expect(await state(), command).toBe(`${inner} yes\n`)
    }
  })

  test('set -x shows the command and none of the protocol', async () => {
    const { run } = await open()
    await run('set -x')
    expect(await run('echo traced')).toMatch(/^traced\n\[stderr\]\n(\+.*echo traced'?\n)+$/)
  })

  test('what a background child prints between calls comes with the next result', async () => {
    const { run } = await open()
    const first = await run('{ sleep 0.2; echo late; touch printed; } &')
    const second = await run('until [ -e printed ]; do sleep 0.05; done; rm printed; echo now')
    expect(first.replace('(no output)', '') + second).toBe('late\nnow\n')
  })

  test.each([
    ['exit 3', '[exit code: 3]'],
    ['exec false', '[exit code: 1]'],
    ['kill -KILL $$', '[killed by signal: SIGKILL]'],
  ])('after %s the result says so, and a new shell starts in the last directory', async (command, marker) => {
    const { run, state } = await open({ mode: 'danger-full-access' })
    expect((await run(command)).split('\n').slice(1)).toEqual([
      expect.stringMatching(/^\[note: the shell has ended/),
      marker,
    ])
    expect(await state()).toBe(`${inner} lost\n`)
  })

  test('a cancel stops the whole command, and keeps the state and earlier children', async () => {
    const { agent, run, state } = await open()
    const earlier = uniqueSleep()
    await run(`${earlier.command} | cat & ${earlier.command} &`)
    await cancelOnceRunning(agent, (sleep) => `for i in 1 2; do ${sleep} | cat; done; kept=overwritten`)
    expect(await state()).toBe(`${inner} yes\n`)
    expect(earlier.count()).toBe(2)
    await agent.dispose()
  })

  test('a cancel ends the orphans of its own command, and not those of earlier ones', async () => {
    const { agent, run, state } = await open()
    const [earlier, orphan] = [uniqueSleep(), uniqueSleep()]
    await run(`(${earlier.command} &)`)
    await cancelOnceRunning(agent, (sleep) => `(${orphan.command} &); timeout 600 ${sleep}; true`)
    expect([earlier.count(), orphan.count()]).toEqual([1, 0])
    expect(await state()).toBe(`${inner} yes\n`)
    await agent.dispose()
  })

  test.runIf(process.platform === 'linux')(
    'a cancel does the same in a pid namespace, as DSH 0.2 makes it',
    async () => {
      await dsh.evaluate((ctx) => {
        const sandbox = ctx.get('sandbox')
        const { confine } = sandbox
        sandbox.confine = function (...args) {
          const confinement = confine.apply(this, args)
          return { ...confinement, argv: confinement.argv.toSpliced(1, 0, '--unshare-pid') }
        }
      })
      onTestFinished(() => dsh.evaluate((ctx) => void delete ctx.get('sandbox').confine))
      const [{ agent, run, state }, bystander] = [await open(), await open()]
      const [earlier, orphan] = [uniqueSleep(), uniqueSleep()]
      expect(await run(`${earlier.command} & (${earlier.command} &); echo $$`)).toBe('2\n')
      await bystander.run(`${earlier.command} &`)
      await cancelOnceRunning(agent, (sleep) => `(${orphan.command} &); timeout 600 ${sleep} | cat; kept=overwritten`)
      await cancelOnceRunning(agent, (sleep) => `sh -c "trap '' TERM; ${sleep}"; kept=overwritten`)
      expect([earlier.count(), orphan.count()]).toEqual([3, 0])
      expect(await state()).toBe(`${inner} yes\n`)
      await Promise.all([agent.dispose(), bystander.agent.dispose()])
      await expect.poll(earlier.count).toBe(0)
    },
  )

  test('a cancel inside a function, or a loop with a stray break, keeps the state', async () => {
    const { agent, state } = await open()
    await cancelOnceRunning(agent, (sleep) => `f() { ${sleep}; kept=f; }; g() { f; kept=g; }; g; kept=top`)
    await cancelOnceRunning(agent, (sleep) => `while :; do ${sleep}; kept=loop; break 2; done; kept=top`)
    expect(await state()).toBe(`${inner} yes\n`)
  })

  test("a command runs in the sandbox's own /tmp, and is refused once when a new shell cannot go there", async () => {
    const { run } = await open()
    const folder = `/tmp/${randomUUID()}`
    await run(`mkdir ${folder} && cd ${folder}`)
    expect(await run('pwd')).toBe(`${folder}\n`)
    await run('exit')
    expect(await run('pwd')).toMatch(/^Error: a new shell cannot enter the last directory, .*Nothing was run/)
    expect(await run('pwd')).toBe(`${realpathSync(dsh.workspace)}\n`)
  })

  test('a command runs in a folder that was renamed, even if another has taken its name', async () => {
    const { run } = await open()
    await run('mkdir old; cd old; touch mine; mv ../old ../new')
    expect(await run('ls; mkdir ../old')).toBe('mine\n')
    expect(await run('ls')).toBe('mine\n')
  })

  test('a resumed conversation is in its last directory, and its fork is told that it is not', async () => {
    const { agent, state } = await open()
    const fork = await agent.fork()
    expect((await call(fork, 'pwd')).text).toMatch(/^Error: the shell's last directory is not known.*Nothing was run/)
    expect((await call(fork, 'pwd')).text).toContain(`${realpathSync(dsh.workspace)}\n`)
    await agent.resume()
    expect(await state()).toContain(`${inner} lost\n[note: this is a new shell`)
  })

  test('a command that will not stop costs the shell, and the next result says so', async () => {
    const { agent, state } = await open()
    await cancelOnceRunning(agent, (sleep) => `trap '' USR2 TERM; while :; do ${sleep}; done`)
    expect(await state()).toBe(
      `${inner} lost\n[note: this is a new shell: variables and functions from earlier calls are gone]`,
    )
  })

  test('a timeout hands the busy shell to a job', async () => {
    const { agent, run, state } = await open()
    const { text, value } = await call(agent, 'until [ -e go ]; do sleep 0.05; done; rm go; echo "$kept"; (exit 6)', {
      timeoutMs: 300,
    })
    expect(text).toMatch(/^\[note: the shell went to the job.*\]\n\[still running after 300ms/)
    expect(await state()).toBe(`${inner} lost\n`)
    await run('touch go')
    expect((await agent.call('job_output', { job_id: value.jobId, wait: true })).text).toBe(
      'yes\n[status: completed, exit code: 6]',
    )
  })

  test('a change of mode ends a busy shell after its command, even if that moves to a job', async () => {
    const { agent } = await open()
    const sleep = uniqueSleep()
    const running = call(agent, sleep.command, { timeoutMs: 3000 })
    await expect.poll(sleep.count).toBe(1)
    await agent.setMode('read-only')
    await agent.steer('Change course')
    const job = { job_id: (await running).value.jobId, wait: true, timeout_ms: 500 }
    expect((await agent.call('job_output', job)).value.job.status).toBe('running')
    await agent.dispose()
  })

  test.each([
    ['workspace-write', /^fine\n\[note: this is a new shell/],
    ['danger-full-access', /^fine yes\n$/],
  ])('under %s, a workspace that was deleted and made again can be written to', async (mode, expected) => {
    const cwd = join(dsh.folder, mode)
    mkdirSync(join(cwd, 'inner'), { recursive: true })
    const { run } = await open({ cwd, mode })
    rmSync(cwd, { recursive: true })
    mkdirSync(join(cwd, 'inner'), { recursive: true })
    expect(await run('echo fine $kept > file; cat file')).toMatch(expected)
  })

  test('the news of a new shell is not lost with a cancelled call', async () => {
    const { agent, state } = await open()
    await agent.setMode('read-only')
    await cancelOnceRunning(agent, (sleep) => sleep)
    expect(await state()).toMatch(/ lost\n\[note: this is a new shell/)
    expect(await state()).toBe(`${inner} lost\n`)
  })

  test('a command that starts while a message is waiting still runs in the shell', async () => {
    const { agent } = await open()
    const { results } = await agent.turn([
      async () => (await agent.steer('One more thing'), tool(dialect, { description: 'Run', command: 'echo $kept' })),
    ])
    const { jobId } = results[0].text.match(/job (?<jobId>\S+)\]$/)?.groups ?? {}
    const rest = jobId ? (await agent.call('job_output', { job_id: jobId, wait: true })).text : ''
    expect(results[0].text + rest).toMatch(/^yes$/m)
  })

  test('with the job list full, a timeout stops the command and keeps the state', async () => {
    const { agent, run, state } = await open()
    for (let count = 0; count < 10; count++) await run(uniqueSleep().command, { run_in_background: true })
    expect(await run(uniqueSleep().command, { timeoutMs: 500 })).toMatch(
      /\[timed out after 500ms\]\n\[killed by signal: SIGTERM\]$/,
    )
    expect(await state()).toBe(`${inner} yes\n`)
    await agent.dispose()
  })

  test('a wider mode inherits neither variables nor directory, and says so', async () => {
    const { agent, state } = await open()
    await agent.setMode('danger-full-access')
    expect(await state()).toMatch(/^Error: the sandbox mode changed.*Nothing was run/)
    expect(await state()).toContain(`${realpathSync(dsh.workspace)} lost\n[note: this is a new shell`)
  })

  test('an escalated call runs in a shell of its own', async () => {
    const { agent, state } = await open()
    await agent.answerApprovals('allowed-once')
    const args = {
      description: 'Run',
      command: 'echo ${kept-lost}; kept=wide',
      sandbox_permissions: 'danger-full-access',
      justification: 'A test.',
    }
    const { results } = await agent.turn([tool(dialect, args), tool(dialect, { ...args, workdir: 'inner' })])
    expect(results.map(({ text }) => text)).toEqual([
      expect.stringContaining('repeat it with workdir'),
      expect.stringMatching(/^lost\n/),
    ])
    expect(await state()).toBe(`${inner} yes\n`)
  })

  test('an escalated call that comes first does not become the persistent shell', async () => {
    const agent = await dsh.createAgent({ mode: 'read-only' })
    await agent.answerApprovals('allowed-once')
    const wider = { sandbox_permissions: 'danger-full-access', justification: 'A test.' }
    const call = (command: string, more = {}) => tool(dialect, { description: 'Run', command, ...more })
    const { results } = await agent.turn([
      call('kept=wide', wider),
      call('echo ${kept-lost}', wider),
      call('echo ${kept-lost}; touch denied 2>/dev/null'),
    ])
    expect(results.slice(1).map(({ text }) => text.split('\n')[0])).toEqual(['lost', 'lost'])
    expect(existsSync(join(dsh.workspace, 'denied'))).toBe(false)
  })

  test('the minimal preset is persistent by default, with one argument and text for a value', async () => {
    await dsh.updateSettings({ persistent: 'auto' })
    const agent = await dsh.createAgent({ preset: 'minimal' })
    const { requests, results } = await agent.turn([
      tool(dialect, { command: 'x=1' }),
      tool(dialect, { command: 'echo $x; false' }),
    ])
    const schema = requests[0].tools.find(({ name }) => name === dialect)

    expect(Object.keys(schema.parameters.properties)).toEqual(['command'])
    expect(schema.description).toContain('persistent')
    expect(results[1].text).toBe('1\n[exit code: 1]')
    expect((await agent.call(dialect, { command: 'echo $x' })).value).toBe('1\n')
  })
})
