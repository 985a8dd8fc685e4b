import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { analyse } from '../../src/command/analysis.ts'
import { hintBeforeWait, hintsFor } from '../../src/command/hints/hints.ts'
import { realShell } from '../shell/real-shells.ts'

/** The notes for a command that failed in Git Bash and printed this on stderr, as one text. */
async function onWindows(command: string, stderr: string, more = {}) {
  const ended = { language: 'bash', windows: 'msys', isFresh: true, exitCode: 1, stdout: '', stderr, ...more } as const
  return hintsFor({ ...ended, analysis: await analyse(command) }).join('\n') || undefined
}

test('a failure gets one note, after its own output and ahead of the exit marker, whatever the exit code', async () => {
  const { run } = await realShell('bash')
  expect((await run('echo out; true 2>$null')).text).toMatch(
    /^out\n\[stderr\]\n.*ambiguous redirect\n\[note: .*`2>\/dev\/null`\]\n\[exit code: 1\]$/,
  )
  expect((await run('true 2>$null; true')).text).toContain('`2>/dev/null`')
  expect((await run('Get-Content a 2>&1 | head')).text).toContain('use cat')
})

test.each(['bash', 'zsh', 'busybox'])(
  "%s's own errors are evidence enough, and other failures get no note",
  async (name) => {
    const { run, home } = await realShell(name === 'zsh' ? name : 'bash', { dialect: name })
    writeFileSync(join(home, 'build.sh'), '')
    const noteOf = async (command: string) => /\[note: (.*)\]/.exec((await run(command)).text)?.[1]
    for (const [command, advice] of [
      ['Get-Content a.txt', 'use cat'],
      ['Get-NetTCPConnection -LocalPort 3000', "is PowerShell's"],
      ['copy a b', '`cp`'],
      ['cd /d /no-such', '`cd` alone'],
      ['cd %APPDATA%', '`"$APPDATA"`'],
      ['build.sh', '`./build.sh`'],
      ['ls -Force -ErrorAction Stop', '`ls -aR`'],
      ['timeout /t 1', '`sleep`'],
      ...(name === 'zsh'
        ? []
        : [
            ['$env:PORT=3000', '`export PORT=value`'],
            ['$a = 1', '`name=value`'],
          ]),
      ...(name === 'bash' ? [['if (Test-Path a) { echo a }', 'looks like PowerShell']] : []),
    ])
      expect.soft(await noteOf(command), command).toContain(advice)
    for (const command of [
      'no-such-program',
      'cat no-such.sh',
      '. ./no-such.sh',
      'date +%Y%m%d%H; false',
      'echo Get-Content; exit 127',
      'cd no-such',
      'bash no-such.sh',
      "echo '$env:PORT' 'cd /d x' 'ls -Force' # 2>$null",
      'env=prod; echo "$env:latest"',
      'for f in $(ls); do echo "$f"; done',
    ])
      expect.soft(await noteOf(command), command).toBeUndefined()
  },
)

test('names the pwsh tool only where the agent has it', async () => {
  const output = 'bash: line 1: Get-Service: command not found'
  expect(await onWindows('Get-Service', output, { hasPwsh: true })).toContain('the `pwsh` tool')
  expect(await onWindows('Get-Service', output)).toContain('powershell -NoProfile')
})

test("gives Windows' advice only where it is true", async () => {
  const decoding = "UnicodeDecodeError: 'gbk' codec can't decode byte"
  expect(await onWindows('python a.py', decoding)).toContain('PYTHONUTF8=1')
  expect(await onWindows('PYTHONUTF8=1 python a.py', decoding)).toBeUndefined()
  expect(await onWindows('python a.py', decoding, { windows: undefined })).toBeUndefined()
  expect(await onWindows('a & p=$!; taskkill /PID $p', 'ERROR')).toContain('`kill $!`')
  expect(await onWindows('a & taskkill /PID $!', 'ERROR', { windows: 'native' })).toBeUndefined()
  expect(await onWindows('powershell -c "ps | % { $_.Name }"', '')).toContain('single quotes')
  expect(await onWindows(String.raw`powershell -c "ps | % { \$_.Name }"`, '')).toBeUndefined()
  expect(await onWindows(`powershell -c 'echo "$_"'`, '')).toBeUndefined()
  expect(await onWindows(`echo 'a\rb' >f`, '')).toContain('dropped the carriage returns')
  expect(await onWindows(`echo 'a\rb' >f`, '', { windows: 'native' })).toContain('dropped the carriage returns')
  expect(await onWindows('sed -Ei s/a/b/ *.js', '', { exitCode: null })).toContain('stopped midway')
  expect(await onWindows('sed -Ei s/a/b/ *.js', '')).toBeUndefined()
  expect(await onWindows('unzip a.zip', "unzip: can't open '源/a.js': No such file")).toContain('tar -xf')
})

test.each([
  ['python3 a.py', 127, 'bash: line 1: python3: command not found', /no Python/],
  ['pip list', 127, 'ash: eval: line 1: pip: not found', /no Python/],
  ['bash -c "python3 a.py"', 49, '\n', /stub/],
  ['node a.js', 1, "Error: ENOENT: no such file or directory, open 'C:\\tmp\\a'", /TMPDIR/],
  ['python a.py', 1, "FileNotFoundError: [Errno 2] No such file or directory: '/tmp/a'", /TMPDIR/],
  ['npm run build | tail', 0, "'bash' 不是内部或外部命令，也不是可运行的程序", /cmd.exe/],
  ['pnpm dev', 1, "'NODE_ENV' is not recognized as an internal or external command,", /cmd.exe/],
  ['env python3 -V', 127, "env: can't execute 'python3': No such file or directory", /write `python`/],
  ['file a.txt', 127, 'ash: file: not found', /xxd/],
  ['cargo build', 101, "= note: link: extra operand 'a.o'", /MSVC/],
  ['patch -p1 <a.diff', 1, 'Hunk 1 FAILED 2/2.', /no fuzz/],
  ['tar xf a.zip', 2, 'tar: This does not look like a tar archive', /GNU tar/],
  ['export PYTHONPATH=src; pytest', 1, "assert run.stdout == x\nE  AssertionError: assert '鎴愬姛'", /IOENCODING=`/],
  ['for w in $(python a.py); do [ "$w" = a ] && echo yes; done', 0, '', /tr -d/],
  ['cmd /c dir /b | while read -r f; do rm "$f"; done', 0, '', /tr -d/],
])('%s gets a note, on Windows only', async (command, exitCode, output, note) => {
  expect(await onWindows(command, output, { exitCode })).toMatch(note)
  expect((await onWindows(command, output, { exitCode, windows: undefined })) ?? '').not.toMatch(note)
})

describe("in Windows' sandbox", () => {
  const CONFINED = { language: 'busybox', windows: 'native', confinedTo: 'workspace-write' }
  const NO_PIPE =
    "      0 [main] sh (9) C:\\Git\\usr\\bin\\sh.exe: *** fatal error - couldn't create signal pipe, Win32 error 5"
  const NO_TLS = 'schannel: AcquireCredentialsHandle failed: SEC_E_NO_CREDENTIALS (0x8009030e)'
  const NO_CACHE =
    "npm error EPERM: operation not permitted, open 'C:\\Users\\a\\AppData\\Local\\npm-cache\\_cacache\\tmp\\1'"

  test.each([
    ['git commit -m x', 1, NO_PIPE, /Do not skip the hook.*sandbox_permissions/],
    ['git push', 128, 'ssh.exe: *** fatal error - CreateFileMapping S-1-5-21-1.1, Win32 error 5.', /cannot start/],
    ['git -C a submodule update 2>/dev/null || true', 0, '', /cannot start/],
    ['git commit -m 修复 2>/dev/null', 1, '', /errors were hidden/],
    ['git fetch', 128, NO_TLS, /`git -c http.sslBackend=openssl/],
    ['curl -s https://example.com', 35, '', /Node's or Python's HTTPS/],
    ['EDITOR=./edit.cmd git commit --amend', 0, '', /GIT_EDITOR/],
    ['npm ci', 1, NO_CACHE, /npm_config_cache/],
    ['node server.js >log 2>&1 &', 0, '', /wait_for or run_in_background/],
    ['(nohup node server.js &); sleep 1', 0, '', /wait_for or run_in_background/],
    ['cmd /c start node server.js', 0, '', /wait_for or run_in_background/],
  ])('%s gets a note, and none outside it', async (command, exitCode, output, note) => {
    expect(await onWindows(command, output, { ...CONFINED, exitCode })).toMatch(note)
    expect(await onWindows(command, output, { ...CONFINED, exitCode, confinedTo: undefined })).toBeUndefined()
  })

  test.each([
    ['git push 2>&1 | tail -5', true],
    ['cat a; git push 2>&1 | tail -5', true],
    ['git push >log 2>&1; tail log', true],
    ['npm test | tail', true],
    ['cat log', false],
    [`python -c "print(open('log').read())"`, false],
    ['while read -r line; do echo "$line"; done <log', false],
    ['cd docs && grep -rn fatal . 2>&1 | head', false],
    ['cat log; node -v', false],
    ['git -C a log -3', false],
    ['find . -name "*.md" | xargs grep fatal', false],
    ['find . -name "*.md" -exec grep fatal {} +', false],
  ])('an error on the stdout of %s is its own: %s', async (command, isOwn) => {
    for (const stdout of [NO_PIPE, NO_TLS, NO_CACHE])
      expect((await onWindows(command, '', { ...CONFINED, exitCode: 0, stdout })) !== undefined).toBe(isOwn)
  })

  test.each([
    'a & b & wait',
    'node s.js & sleep 1; curl localhost; kill $!',
    "a & trap 'kill $!' EXIT",
    'x=$(a & b)',
    'a && b',
  ])('%s leaves nothing running', async (command) => expect(await onWindows(command, '', CONFINED)).toBeUndefined())

  test.each(['kill -0 $!', 'kill -s 0 $!'])('%s leaves the server running', async (check) =>
    expect(await onWindows(`node s.js & ${check} && echo alive`, '', CONFINED)).toContain('it is gone'),
  )
})

test.each([
  [
    'pip install a | tail -3',
    "ERROR: Could not install packages due to an OSError: [Errno 30] Read-only file system: '/home/a/.local'",
    /venv/,
  ],
  [
    'cargo build 2>&1 | tail',
    'error: failed to open `/home/a/.cargo/registry/x`\n\nCaused by:\n  Read-only file system (os error 30)',
    /CARGO_HOME/,
  ],
  ['go build 2>&1 | cat', 'go: mkdir /home/a/go/pkg/mod/cache: read-only file system', /GOMODCACHE/],
  ['touch /etc/a 2>&1 || true', "touch: cannot touch '/etc/a': Read-only file system", /this is the sandbox/],
  ['find / -name a 2>&1 | head', "find: '/lost+found': Permission denied", /^$/],
])("%s in Linux's sandbox", async (command, stdout, note) => {
  const ended = { windows: undefined, confinedTo: 'workspace-write', exitCode: 0, stdout }
  expect((await onWindows(command, '', ended)) ?? '').toMatch(note)
})

test.each([
  ['python3', { isInteractive: true, reader: 'job' }, '`python3 -i`'],
  ['cd a && node', { isInteractive: true }, '`node -i`'],
  ['tail -f log | grep -v x', {}, '`--line-buffered`'],
  ['tail -f log | grep -v x', { language: 'busybox', reader: 'job' }, 'start it without that filter'],
  ['npm run dev 2>&1 | tail -20', {}, 'start it without that filter'],
  ['npm run dev | sed s/a/b/', {}, '`-u`'],
  ['python3 -i', { isInteractive: true }, undefined],
  ['python3 app.py', { isInteractive: true }, undefined],
  ['tail -f log | grep --line-buffered x', {}, undefined],
  ['tail -f log | stdbuf -oL cut -c1-9', {}, undefined],
  ['tail -f log | head -3', {}, undefined],
  ['ls | grep a; npm run dev', {}, undefined],
  ['npm run dev -- --port $(cat a | cut -c1-4)', {}, undefined],
  ['make | tail', { reader: 'job' }, undefined],
])('before a wait for %s with %j: %s', async (command, more, advice) => {
  const planned = { language: 'bash', isFresh: true, reader: 'wait_for', ...more } as const
  const hint = hintBeforeWait({ ...planned, analysis: await analyse(command) })
  expect(hint ?? 'no note').toContain(advice ?? 'no note')
})
