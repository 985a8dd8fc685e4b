import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, USES_WINE, type Agent, type Dsh } from '../support/index.ts'

let dsh: Dsh
let home: string

beforeAll(async () => {
  dsh = await startDsh({
    platform: 'windows',
    permissionMode: 'danger-full-access',
    ...(USES_WINE && { codePage: 936 }),
  })
  home = join(dsh.folder, `it's [my] 家`)
  mkdirSync(join(home, 'temp'), { recursive: true })
  writeFileSync(join(home, '.bashrc'), 'echo read bashrc\n')
  const [homePath, temp] = [home, join(home, 'temp')].map(dsh.machine.path)
  const unset = { LANG: undefined, LC_ALL: undefined, LC_CTYPE: undefined, TMPDIR: undefined }
  await dsh.restart({ env: { HOME: homePath, TEMP: temp, TMP: temp, MY_TOKEN: 'secret', ...unset } })
})
afterAll(() => dsh?.stop())

describe.each(['never', 'always'])('persistent: %s', (persistent) => {
  let agent: Agent
  beforeAll(async () => {
    await dsh.restart({ config: { persistent } })
    agent = await dsh.createAgent()
  })
  const textOf = async (command: string, more = {}) => (await agent.bash(command, more)).text

  test.each([
    ['R1: backslashes', String.raw`echo 'x\\y' '\\srv\share'`, 'x\\\\y \\\\srv\\share\n'],
    ['text with no space', 'echo${IFS}a\necho${IFS}b', 'a\nb\n'],
    ['a UTF-8 locale', 'x=中文; echo ${#x} 😀', '2 😀\n'],
    ['R11: Python prints symbols', String.raw`python -c "print('\u2605')"`, '★\n'],
    ["R26: Git's tools come first on PATH, once", 'type -ap cygpath', '/usr/bin/cygpath\n'],
    [
      'no start-up file, secret, variable or argument',
      'echo "${MY_TOKEN-gone} $DSH_SHELL $# $0 ${!__*}"',
      'gone 1 0 bash \n',
    ],
    [
      'errors as under -c',
      'absent-program',
      '[stderr]\nbash: line 1: absent-program: command not found\n[exit code: 127]',
    ],
    ["a native program's exit code", 'node -e "process.exit(3)"', '(no output)\n[exit code: 3]'],
  ])('%s', async (_name, command, expected) => {
    expect(await textOf(command)).toBe(expected)
  })

  test('R2: a heredoc of 300 KB arrives byte for byte', async () => {
    const body = `中文 \\\\ $HOME 'q' "d" 😀\n`.repeat(10_000)
    expect(await textOf(`cat >big.txt <<'END'\n${body}END\necho end`)).toBe('end\n')
    expect(readFileSync(join(dsh.workspace, 'big.txt'), 'utf8') === body).toBe(true)
  })

  test.skipIf(!USES_WINE)(
    "R9: a native program's GBK and bash's UTF-8 both read, in the foreground and in a job",
    async () => {
      const mixed = 'echo 好; cmd /c echo 中文'
      expect(await textOf(mixed)).toBe('好\n中文\n')
      const { jobId } = (await agent.bash(mixed, { run_in_background: true })).value
      expect((await agent.call('job_output', { job_id: jobId, wait: true })).text).toMatch(/^好\n中文\n/)
    },
  )

  test('R30: home and temp may hold spaces, quotes, brackets and Chinese', async () => {
    expect(await textOf('echo kept >"$TMPDIR/note"; echo kept >~/note')).toBe('(no output)')
    for (const path of ['/tmp/note', '~/note'])
      expect((await agent.call('read', { file_path: path })).text).toContain('kept')
  })

  test('R33: workdir takes every spelling, and a missing one is named', async () => {
    const posix = (await textOf('echo ~')).trim()
    for (const workdir of [posix, '~', dsh.machine.path(home), `/cygdrive${posix}`]) {
      expect(await agent.bash('pwd', { workdir })).toMatchObject({
        text: `${posix}\n`,
        meta: { cwd: dsh.machine.path(home) },
      })
    }
    expect(await textOf('pwd', { workdir: '/c/absent' })).toBe('Error: workdir "/c/absent" (C:\\absent) does not exist')
  })

  test('/dev/stdout and /dev/stderr can be opened', async () => {
    // The lab's stand-in holds back a line until it ends, which a persistent shell's markers never do.
    const passThrough = `#!/usr/bin/bash\nexec node -e 'process.stdin.pipe(process.stdout)'\n`
    if (USES_WINE) writeFileSync(join(home, 'temp', 'cat'), passThrough)
    await textOf('PATH=/tmp:$PATH')
    const command = 'echo a >/dev/stdout; echo b >/dev/stderr; wait; echo ${!__dsh*}; (exit 2)'
    for (let call = 0; call < 2; call++) expect(await textOf(command)).toBe('a\n\n[stderr]\nb\n[exit code: 2]')
  })

  test('death by a signal is that signal, not exit code 3840', async () => {
    expect(await textOf('kill -TERM $$')).toMatch(/\n\[killed by signal: SIGTERM\]$/)
  })
})

test('a waiting shell holds no folder open', async () => {
  await dsh.restart({ config: { persistent: 'never' } })
  const cwd = join(dsh.folder, 'renamed')
  mkdirSync(cwd)
  const agent = await dsh.createAgent({ cwd: dsh.machine.path(cwd) })
  await agent.bash('true')
  const otherShells = 'for dir in /proc/[0-9]*; do [[ $dir == /proc/$$ ]] || cygpath -w "$dir/cwd/"; done 2>/dev/null'
  const watcher = await dsh.createAgent()
  await expect.poll(async () => (await watcher.bash(otherShells)).text).toMatch(/C:\\windows/i)
  expect((await watcher.bash(otherShells)).text).not.toContain('renamed')
  renameSync(cwd, `${cwd}-2`)
})

test('R25, R28: the login profile gives its variables, and its faults stop nothing', async () => {
  writeFileSync(
    join(home, '.bash_profile'),
    '\ufeff\necho Welcome\nexport PATH="$HOME/my tools:$PATH" MINE=中 MY_KEY=secret\nif then\n',
  )
  await dsh.updateSettings({ loadProfile: true })
  const agent = await dsh.createAgent()
  const { text } = await agent.bash('echo "$MINE ${MY_KEY-gone} ${PATH%%:*}"; command -v cygpath; node -p 1')
  expect(text).toMatch(/^中 gone \/.*家\/my tools\n\/usr\/bin\/cygpath\n1\n$/)
  await expect.poll(() => dsh.diagnostics()).toContain('syntax error')
})
