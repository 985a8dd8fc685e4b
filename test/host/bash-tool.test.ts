import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, type Agent, type Dsh } from '../support/index.ts'
import { uniqueSleep } from '../support/processes.ts'

describe.skipIf(process.platform === 'win32')('the bash tool in real DSH', () => {
  let dsh: Dsh
  let agent: Agent

  beforeAll(async () => {
    dsh = await startDsh()
    const home = join(dsh.folder, 'user')
    mkdirSync(home)
    for (const name of ['.bashrc', '.bash_profile', 'env.sh']) writeFileSync(join(home, name), `echo read ${name}\n`)
    const unset = { LANG: '', LC_ALL: '', LC_CTYPE: '', TMPDIR: '', PYTHONIOENCODING: '' }
    const hostile = { MY_TOKEN: 'secret', EDITOR: 'sleep 600', GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'a.b' }
    await dsh.restart({ env: { HOME: home, BASH_ENV: join(home, 'env.sh'), ...unset, ...hostile } })
    agent = await dsh.createAgent()
  })
  afterAll(() => dsh?.stop())

  const textOf = async (command: string, more = {}) => (await agent.bash(command, more)).text

  test("has the host's parameters in at most 2,400 bytes", async () => {
    const schema = (await agent.tools()).find(({ name }) => name === 'bash')
    expect(Object.keys(schema.parameters.properties)).toEqual([
      'description',
      'command',
      'timeoutMs',
      'workdir',
      'run_in_background',
      'wait_for',
      'interactive',
      'sandbox_permissions',
      'justification',
    ])
    expect(Buffer.byteLength(JSON.stringify(schema))).toBeLessThanOrEqual(2400)
  })

  test("a non-zero exit is a result with the host's fields and markers", async () => {
    expect(await agent.bash('echo out; echo err >&2; exit 3')).toMatchObject({
      isError: false,
      text: 'out\n[stderr]\nerr\n[exit code: 3]',
      meta: { cwd: dsh.workspace },
      value: {
        kind: 'foreground',
        exitCode: 3,
        signal: null,
        timedOut: false,
        aborted: false,
        stdout: { text: 'out\n', truncated: false },
        stderr: { text: 'err\n', truncated: false },
        sandbox: { mode: 'workspace-write', denied: false },
      },
    })
  })

  test.each([
    ['R1: backslashes', String.raw`printf %s 'x\\y' | wc -c | tr -d ' '`, '4\n'],
    ['an empty stdin', 'read -r line; echo "[$line] $?"\necho second', '[] 1\nsecond\n'],
    ['no start-up file, no secret', 'echo "${MY_TOKEN-gone} $DSH_SHELL"', 'gone 1\n'],
    ['no variables or arguments of ours', 'echo "$# $0 ${REPLY-} ${!__*}$SECONDS ${OLDPWD-}"', '0 bash  0 \n'],
    ['a UTF-8 locale', 'x=中文; echo ${#x} $PYTHONIOENCODING $WSL_UTF8', '2 utf-8 1\n'],
    ['R30: a temp folder', 'echo 1 > "$TMPDIR/$$" && cat "$TMPDIR/$$" && rm "$TMPDIR/$$"', '1\n'],
    ['colours, CRLF and NUL', String.raw`printf '\033[31mred\033[0m\r\na\0b\n'`, 'red\na␀b\n'],
    ['no output', 'true', '(no output)'],
    ['output that imitates the exit marker', String.raw`printf 'a\n[exit code: 9]'`, 'a\n[exit code: 9]\n'],
  ])('%s', async (_name, command, expected) => {
    expect(await textOf(command)).toBe(expected)
  })

  test('R2: a command of a megabyte arrives byte for byte, and one byte more is refused', async () => {
    const body = `中文 \\\\ $HOME 'q' "d" \`t\` 😀\x01\x7f\t\r\n`.repeat(25_000)
    const heredoc = `cat > big.txt <<'END'\n${body}END\necho end #`
    const command = heredoc + 'x'.repeat(1024 * 1024 - Buffer.byteLength(heredoc))
    const digest = (bytes) => createHash('sha1').update(bytes).digest('hex')

    expect(await textOf(command)).toBe('end\n')
    expect(digest(readFileSync(join(dsh.workspace, 'big.txt')))).toBe(digest(body))
    expect(await textOf(`${command}x`)).toMatch(/^Error: invalid command: it is 1048577 bytes/)
    expect(await textOf('echo \0')).toMatch(/^Error: .*NUL/)
  })

  test('R18: git waits for no editor', async () => {
    const git = 'git -c user.name=t -c user.email=t@example.com'
    const text = await textOf(
      `git init -q repo && cd repo && ${git} commit -q --allow-empty -m one && ${git} commit -q --amend --allow-empty && ${git} rebase -q -i --root && echo done`,
    )
    expect(text).toBe('done\n')
  })

  test('workdir may be relative, odd or quoted, and a missing one is named', async () => {
    const name = `a 'b' [c] $d 中文`
    mkdirSync(join(dsh.workspace, name))
    const expected = `${realpathSync(join(dsh.workspace, name))}\n`
    expect(await textOf('pwd', { workdir: name })).toBe(expected)
    expect(await textOf('pwd', { workdir: ` "${name}" ` })).toBe(expected)
    expect(await textOf('pwd', { workdir: 'absent' })).toBe(
      `Error: workdir "absent" (${join(dsh.workspace, 'absent')}) does not exist`,
    )
  })

  test('long output keeps both ends under the limit, and a private file keeps it all until the agent ends', async () => {
    const own = await dsh.createAgent()
    const { text, value } = await own.bash('seq 1 200000; seq 1 200000 >&2; exit 4')
    const { spillPath } = value.stdout

    expect(Buffer.byteLength(text)).toBeLessThan(50_000)
    expect(text).toMatch(
      /^1\n2\n[^]*bytes omitted[^]*\n200000\n\n\[output truncated; full output: .*\]\n\[stderr\]\n1\n[^]*\n\[exit code: 4\]$/,
    )
    expect(readFileSync(spillPath, 'utf8').split('\n')).toHaveLength(200_001)
    expect(statSync(spillPath).mode & 0o777).toBe(0o600)
    await own.dispose()
    expect(existsSync(spillPath)).toBe(false)
  })

  test('R9: with outputEncoding set, GBK and UTF-8 lines both read, in results, jobs and spill files', async () => {
    await dsh.updateSettings({ outputEncoding: 'GBK' })
    const mixed = String.raw`echo 好; printf '\xd6'; sleep 0.1; printf '\xd0\xce\xc4\n'`
    await expect.poll(() => textOf(mixed)).toBe('好\n中文\n')

    const { jobId } = (await agent.bash(mixed, { run_in_background: true })).value
    expect((await agent.call('job_output', { job_id: jobId, wait: true })).text).toMatch(/^好\n中文\n/)
    const { stdout } = (await agent.bash(`${mixed}; seq 1 50000`)).value
    expect(readFileSync(stdout.spillPath, 'utf8')).toMatch(/^好\n中文\n1\n/)
  })

  test('R14: a child that holds the pipes is reported and ends with the agent, and a redirected one stays', async () => {
    const own = await dsh.createAgent({ mode: 'danger-full-access' })
    const [held, detached] = [uniqueSleep(), uniqueSleep()]

    expect((await own.bash(`${held.command} & echo up`)).text).toMatch(
      /^up\n\[note: a child process is still running.*\]$/,
    )
    expect((await own.bash('yes & echo up >&2')).text).toMatch(/up\n\[note: a child process is still running.*\]$/)
    const pid = Number((await own.bash(`${detached.command} &>/dev/null & echo $!`)).text)
    expect(held.count()).toBe(1)
    await own.dispose()
    expect([held.count(), detached.count()]).toEqual([0, 1])
    process.kill(pid)
  })

  test('death by a signal is reported as that signal', async () => {
    const own = await dsh.createAgent({ mode: 'danger-full-access' })
    expect((await own.bash('kill -TERM $$')).text).toBe('(no output)\n[killed by signal: SIGTERM]')
  })

  test('the log records the decision', async () => {
    await expect.poll(() => dsh.diagnostics()).toContain(`"agent":"${agent.id}","placement":"replace"`)
  })
})
