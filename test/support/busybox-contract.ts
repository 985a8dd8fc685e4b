// What BusyBox must do in real DSH, confined, on Linux and on Windows alike.
import { createHash, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { RPC_TRANSPORT } from '../../src/shared/routes.ts'
import { bash, tool, type Dsh } from './index.ts'

const sha = (text: string) => createHash('sha256').update(text).digest('hex')

/** A program that stays until it is killed. Its copies are counted by their connections, since a sandbox hides pids. */
async function startWaiter() {
  let alive = 0
  const server = createServer((socket) => {
    alive++
    socket.on('error', () => {}).on('close', () => alive--)
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  const { port } = server.address() as AddressInfo
  return { command: `node -e "net.connect(${port}, '127.0.0.1')"`, count: () => alive }
}

/** The settings row's Test. The write that it tries goes to the scratch folder, and not to a real home. */
export async function clickTest(dsh: Dsh): Promise<any> {
  await dsh.evaluate((_ctx, home) => void (process.env.HOME = home), dsh.machine.path(dsh.folder))
  const response = await fetch(new URL(RPC_TRANSPORT.path('test'), dsh.url), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(RPC_TRANSPORT.body('test', {})),
  })
  return (RPC_TRANSPORT.reply(await response.json()) as any).value
}

export function busyboxContract(running: () => Dsh, approvedShell = 'ash') {
  async function open(preset = 'standard') {
    const dsh = running()
    const folder = join(dsh.workspace, `a b ${randomUUID().slice(0, 8)} 项目`)
    // Under Wine a folder that gains an entry reads as a new folder, for which a confined shell is replaced.
    mkdirSync(join(folder, '里'), { recursive: true })
    const agent = await dsh.createAgent({ preset, cwd: dsh.machine.path(folder) })
    const run = async (command: string, more = {}) =>
      (await (preset === 'minimal' ? agent.call('bash', { command }) : agent.bash(command, more))).text
    return { dsh, agent, folder, run }
  }

  test("a model's commands run in ash with BusyBox's tools, without approvals", async () => {
    const { agent, folder } = await open()
    const { requests, results } = await agent.turn([
      bash(`mkdir 源 && printf 'a,1\\nb,2\\n' >源/数.csv && find . -name '*.csv' | sed 's/^..//'`),
      bash(`awk -F, '{ n += $2 } END { print n }' 源/数.csv; grep --help 2>&1 | grep -c BusyBox; echo e >&2; exit 3`),
      bash('touch first\nshopt -s dotglob'),
    ])
    expect(requests[0].tools.find(({ name }) => name === 'bash').description).toContain('This is ash')
    expect(results.map(({ text }) => text)).toEqual([
      '源/数.csv\n',
      '3\n1\n[stderr]\ne\n[exit code: 3]',
      expect.stringMatching(/nothing was run\.\n- `shopt -s dotglob`: there is no dotglob/),
    ])
    expect([readdirSync(folder), await agent.approvals()]).toEqual([['源', '里'], []])
    expect((await agent.bash('true')).value.sandbox).toMatchObject({ mode: 'workspace-write', denied: false })
  })

  test.each(['standard', 'minimal'])(
    "bash's syntax and sourced files work in the %s preset, and errors name the model's line",
    async (preset) => {
      const { folder, run } = await open(preset)
      writeFileSync(join(folder, '里', '.env'), 'NAME="中 文"\nNAME+=!\n')
      writeFileSync(join(folder, '里', 'bad.sh'), 'touch first\nshopt -s dotglob\n')
      const sourced =
        'cd 里; source .env; source none 2>/dev/null || [[ $NAME == 中* ]] && mkdir -p src/{a,b} && cat <<< $NAME'
      expect(await run(sourced)).toMatch(/^中 文!\n/)
      expect(await run('[[ a &&\n b ]]\ntrue <none')).toMatch(/line 3: can't open none/)
      const refused = await run('source "${PWD%/里}/里/bad.sh" 2>/dev/null | cat')
      expect(refused).toMatch(/there is no dotglob.*\(line 2 of .*bad\.sh\)/)
      expect(readdirSync(join(folder, '里'), { recursive: true }).sort()).toEqual([
        '.env',
        'bad.sh',
        'src',
        join('src', 'a'),
        join('src', 'b'),
      ])
    },
  )

  test('a command of 1 MB arrives byte for byte, and so do the arguments of a program', async () => {
    const { run } = await open()
    const text = `${'中\\ \'"$x `y` {a,b} %s\t!\n'.repeat(38_000)}`
    expect(await run(`sha256sum <<'END'\n${text}END`)).toBe(`${sha(text)}  -\n`)
    const words = ['/api/v1', 'a "b" c', 'C:\\x\\', '中文', '*', '']
    const printed = await run(
      `node -p 'JSON.stringify(process.argv.slice(1))' ${words.map((word) => `'${word}'`).join(' ')}`,
    )
    expect(JSON.parse(printed)).toEqual(words)
  })

  test('a timeout and a message each move a command to a job, and a kill ends its whole tree', async () => {
    const { agent, folder } = await open()
    const waiter = await startWaiter()
    const timedOut = await agent.bash(`echo begun; (${waiter.command} | cat) & ${waiter.command}`, { timeoutMs: 500 })
    await expect.poll(waiter.count).toBe(2)
    expect(timedOut.text + (await agent.call('job_output', { job_id: timedOut.value.jobId })).text).toContain('begun')
    await agent.call('job_kill', { job_id: timedOut.value.jobId })
    await expect.poll(waiter.count).toBe(0)

    const endless = { timeoutMs: 600_000 }
    const turn = agent.turn([bash('touch waiting; until [ -e go ]; do sleep 0.1; done; echo went', endless)])
    await expect.poll(() => existsSync(join(folder, 'waiting'))).toBe(true)
    await agent.steer('One more thing')
    const [, jobId] = /job (\S+)\]$/m.exec((await turn).results[0].text)
    writeFileSync(join(folder, 'go'), '')
    expect((await agent.call('job_output', { job_id: jobId, wait: true })).text).toMatch(/^went\n.*exit code: 0/)
  })

  test("the minimal preset's shell keeps its state through errors and set -e", async () => {
    const { run } = await open('minimal')
    await run('cd 里; kept=yes; greet() { echo "hi $1"; false; echo after; }')
    for (const command of ['if then', ': ${absent:?}', 'break', 'exec >/dev/null', 'set -e; greet', 'grep x /dev/null'])
      expect(await run(command), command).not.toMatch(/note|after/)
    expect(await run('echo $? "${PWD##*/}" $kept; greet you')).toBe('1 里 yes\nhi you\n[exit code: 1]')
  })

  test('a cancel in that shell ends the whole command, and the next call is in the same folder', async () => {
    const { agent, run } = await open('minimal')
    const [waiter, cancel] = [await startWaiter(), new AbortController()]
    await run('cd 里')
    const call = agent.call('bash', { command: `${waiter.command} | cat; touch later` }, { signal: cancel.signal })
    await expect.poll(waiter.count).toBe(1)
    cancel.abort()
    await call
    await expect.poll(waiter.count).toBe(0)
    expect(await run('echo "${PWD##*/}" *')).toMatch(/^里 \*\n/)
  })

  test('the file tools open a path that the shell printed, and a subagent and a resume keep the shell', async () => {
    const { agent, folder, run } = await open()
    const path = (await run('echo 甲 >a.txt; echo "$PWD/a.txt"')).trim()
    await agent.turn([
      tool('read', { file_path: path }),
      tool('edit', { file_path: path, old_string: '甲', new_string: '乙' }),
    ])
    expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('乙\n')
    expect((await agent.subagent([bash('echo $0; cat a.txt')])).results[0].text).toBe('ash\n乙\n')
    await agent.resume()
    expect(await run('echo $0')).toBe('ash\n')
  })

  test(`an approved call runs in ${approvedShell}`, async () => {
    const { dsh, agent } = await open()
    await agent.answerApprovals('allowed-once')
    const escalate = { sandbox_permissions: 'danger-full-access', justification: 'It writes outside.' }
    await agent.turn([bash('echo $0 >../../approved', escalate)])
    expect(readFileSync(join(dsh.folder, 'approved'), 'utf8')).toBe(`${approvedShell}\n`)
  })
}

/** Needs a sandbox that enforces, which Wine's does not. */
export function deniedWrite(running: () => Dsh) {
  test("a write outside the workspace is denied in DSH's words, and Test sees that too", async () => {
    const dsh = running()
    const { results } = await (await dsh.createAgent()).turn([bash('echo x >../outside'), bash('touch ../outside')])
    for (const { text } of results)
      expect(text).toMatch(
        /\[sandbox: file access denied under workspace-write mode\]\n\[sandbox: escalation available/,
      )
    expect(existsSync(join(dsh.folder, 'outside'))).toBe(false)
    expect(await clickTest(dsh)).toMatchObject({
      ok: true,
      shell: { kind: 'busybox' },
      version: expect.stringMatching(/^1\.\d+/),
    })
  })
}
