// Which calls are wrapped, and how the wrappers behave as shell code. What MSYS2 then does is in test/windows.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { Machine } from '../../src/base/machine.ts'
import { analyse } from '../../src/command/analysis.ts'
import { fitAtRunTime } from '../../src/command/fit.ts'
import { quote } from '../../src/command/script.ts'
import { SHELL_KINDS } from '../../src/shell/kinds/kinds.ts'
import { fakeWindows } from '../doubles/machine.ts'
import { fitted, fittedFor, PROTECTION, TARGETS } from './fitting.ts'

const BASH = process.env.DSH_TEST_BASH ?? 'bash'

const prepare = (command: string, kind = 'git-bash', isFresh = false) => fittedFor(kind, command, { isFresh })

// `‹` marks a call that is wrapped, and `›` one that also takes over its process.
test.each([
  'git status && git log origin/main -- src/a.ts',
  'git clone https://example.test/a/b C:/work/b; git commit -m "fix a/b"',
  'docker build -t team/app .',
  'echo /c; cd /usr; echo "cmd /c x" # cmd /c x',
  'rm -rf "$dir" /x; cat "$f" | xargs grep /x; command -v ls',
  'cat <<END\ncmd /c x\nEND',
  'cmd /c x; if',
  'f() { :; }; f /x',
  '‹node a.js /api; ‹"$(tool)"; A=/x ‹node; ‹python3; ‹.venv/Scripts/pip; ‹which mvn',
  'export A=1; node',
  'export A=/x; ‹node',
  '›node /a | ›node /b; x=$(›node /c); ›node /d & (‹node /e && ›node /f)',
  '(trap : EXIT; ‹node /a); ! ‹node /b; time ‹node /c',
])('%j', async (pattern) => {
  const { text } = await prepare(pattern.replace(/[‹›]/g, ''))
  expect(text).toBe(pattern.replaceAll('‹', '__dsh_run ').replaceAll('›', '__dsh_exec '))
})

test('a megabyte in one word is judged', async () => {
  const url = `http://${'a'.repeat(1_000_000)}/=`
  expect((await prepare(`node ${url}`)).text.endsWith(`node ${url}`)).toBe(true)
})

test.each([
  ['node a.js', 'node a.js'],
  ['cd sub && node /a; node /b', 'cd sub && __dsh_run node /a; __dsh_exec node /b'],
  ['trap : EXIT; node /a', 'trap : EXIT; __dsh_run node /a'],
])('the last call of %j takes over a fresh shell, unless the shell may have more to do', async (command, text) => {
  expect((await prepare(command, 'git-bash', true)).text).toBe(text)
})

test.each([
  [true, ['./build', 'timeout 5 ./a.sh', 'env A=1 bash -e a', '"$root/bin/run" x', 'for t in *.sh; do "$t"; done']],
  [false, ['env -C sub ./a.sh', 'xargs -I % ./a.sh %', 'node_modules/.bin/tsc', './a.exe', 'bash -c "$x"', '$tool']],
])('whether the shell looks for a script is %s in %j', async (looks, commands) => {
  for (const command of commands) expect((await prepare(command)).text.includes('__dsh_script'), command).toBe(looks)
})

test.each([
  ['node a.js --base=/app/', '`--base=/app/`'],
  ['route=/api; f() { curl "$route"; }', '`"$route"`'],
  ['cmd /c dir', '`/c`'],
  ['node 2>NUL', '`>nul`'],
  ['export BASE=/app; sed /a/d f 2> /dev/null; node /c/a.js /tmp/x; cmd //c dir; echo /api', undefined],
  ["MSYS2_ARG_CONV_EXCL='*' node /api", undefined],
])('a sourced file with %j gets a note on %s', async (text, word) => {
  const { notes } = fitAtRunTime(await analyse(text, 'sourced'), { ...TARGETS.msys, isFresh: true })
  expect(notes.map((note) => /`.*?`/.exec(note)[0])).toEqual(word ? [word] : [])
})

test.each(['msys', 'ash on Windows'] as const)('under %s the safety guard stands first', async (target) => {
  const { text } = await fitted('taskkill /IM node.exe', target, { protection: PROTECTION })
  expect(text).toMatch(/^__dsh_guard __dsh_\w+ taskkill \/IM node.exe$/)
})

test("a command of builtins and the shell's own tools needs no library", async () => {
  expect((await prepare('cd /x && cat "$f" | grep /y')).prelude).toBe('')
})

test.each(['cygwin', 'bash', 'zsh', 'wsl'])('%s converts nothing, so it gets no prelude', async (kind) => {
  expect((await prepare('cmd /c x', kind)).prelude).toBe('')
})

// macOS has bash 3.2, and MSYS2's is never older than 4.4.
describe.runIf(process.platform === 'linux')('the wrappers in real bash', () => {
  let folder: string
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'switches-'))
    for (const name of ['windows/taskkill', 'windows/chkdsk', 'bin/chkdsk', 'bin/docker', 'bin/git', 'later/adb']) {
      mkdirSync(join(folder, name, '..'), { recursive: true })
      const report = '#!/bin/sh\necho "$* [${MSYS2_ARG_CONV_EXCL#__dsh;}]"\nexit ${STATUS-0}\n'
      writeFileSync(join(folder, name), report, { mode: 0o755 })
    }
  })
  afterAll(() => rmSync(folder, { recursive: true }))

  /** Runs the commands in one shell, as a persistent shell would. */
  async function run(...commands: string[]): Promise<string[]> {
    const prepared = await Promise.all(commands.map((command) => prepare(command)))
    return runScript(prepared.map(({ prelude, text }) => `eval ${quote(prelude)}; eval ${quote(text)}`).join('\n'))
  }
  function runScript(script: string): string[] {
    const env = { PATH: `${folder}/bin:${folder}/windows:/usr/bin:/bin`, SYSTEMROOT: `${folder}/Windows` }
    const { stdout } = spawnSync(BASH, ['--norc', '-c', `exec 2>&1\n${script}`], {
      cwd: folder,
      env,
      encoding: 'utf8',
    })
    return stdout.trim().split('\n')
  }

  test.each([
    'taskkill /F /PID 1',
    'true && echo "$(taskkill /F /PID 1)" | cat',
    'f() { taskkill /F /PID "$1"; }; f 1',
    'flags=(/F /PID); taskkill "${flags[@]}" 1',
    'taskkill /F /PID 1 & wait',
    'TIMEFORMAT=; time taskkill /F /PID 1',
    'command taskkill /F /PID 1',
    'K=taskkill; true && $K /F /PID 1 | cat',
    'run() { "$@"; }; run command taskkill /F /PID 1',
    "eval 'taskkill /F' /PID 1",
    "bash -c 'taskkill /F /PID $0' 1",
    "echo 1 | xargs -I % bash -c 'taskkill /F /PID %'",
    'echo `taskkill /F /PID 1`',
    'timeout -s KILL 9s env -u B A=/x nice -n 1 taskkill /F /PID 1',
    'echo 1 | xargs -n 1 taskkill /F /PID',
    'echo 1 | xargs -I % taskkill /F /PID %',
  ])('%s', async (command) => {
    expect(await run(command)).toEqual(['//F /PID 1 [/PID]'])
  })

  test.each([
    ['git grep -n //TODO src', 'grep -n //TODO src [//TODO]'],
    ['git -C /tmp log -S/etc/hosts', '-C /tmp log -S/etc/hosts [-S/etc/hosts]'],
    ['git grep -e /usr/bin/env a', 'grep -e /usr/bin/env a [/usr/bin/env]'],
    ['git add /usr/bin/env', 'add /usr/bin/env []'],
    ['git push /home/index /etc/passwd', 'push /home/index /etc/passwd [/home/index]'],
  ])('a pattern or a route is spared, and a path is not: %s', async (command, output) => {
    expect(await run(command)).toEqual([output])
  })

  test("a program that hides Windows' own gets no switches, and none becomes a function", async () => {
    expect(await run('chkdsk /R; type -t chkdsk')).toEqual(['/R [/R]', 'file'])
  })

  test('a missing program stays missing, unless the command may bring it', async () => {
    expect(await run('command -v adb || echo none; false && adb shell ls /sdcard')).toEqual(['none'])
    expect(await run('PATH=$PATH:later; adb shell ls /sdcard')).toEqual(['shell ls /sdcard [/sdcard]'])
  })

  test.each([
    ['export MSYS2_ARG_CONV_EXCL=mine; taskkill /F', '/F [mine]'],
    ['MSYS2_ARG_CONV_EXCL= taskkill /F', '/F []'],
    ['MSYS_NO_PATHCONV=1 taskkill /F /PID', '/F /PID []'],
    ['env MSYS2_ARG_CONV_EXCL=mine taskkill /F', '/F [mine]'],
    ['taskkill() { echo "mine $*"; }; taskkill /F', 'mine /F'],
  ])("the user's choice wins: %s", async (command, output) => {
    expect(await run(command)).toEqual([output])
  })

  test("a function of the user's is kept, whether it came before or after ours", async () => {
    expect(await run('docker() { echo mine; }', 'docker /srv')).toEqual(['mine'])
    expect(await run('docker /srv', 'docker() { echo mine; }', 'docker /srv')).toEqual(['/srv [/srv]', 'mine'])
  })

  test.each(['set -eu', 'set -a', 'set -f; IFS=/', 'shopt -s expand_aliases nullglob; alias git="git -p"'])(
    'the prelude can run again and again after %s',
    async (options) => {
      const [first, second] = await run(options, 'git show a/b:.c', 'git show a/b:.c')
      expect(first).toMatch(/show a\/b:\.c \[a\/b:\.c\]$/)
      expect(second).toBe(first)
    },
  )

  test('POSIX mode changes nothing', async () => {
    expect(await run('set -o posix', 'false && /x/cmd.exe /c; git a/b:.c')).toEqual(['a/b:.c [a/b:.c]'])
  })

  test('variables and options are as they were, and the status is passed on', async () => {
    const state = 'compgen -v | grep -Ev "^(BASH_|PIPESTATUS|_$)" | cksum; echo $-'
    const call = 'STATUS=3 docker run -v /tmp/a:/b >/dev/null; echo $?'
    const output = await run('set -a', state, call, state)
    expect(output).toEqual([...output.slice(0, 2), '3', ...output.slice(0, 2)])
  })

  test("a trace shows the call and none of the library's work", async () => {
    expect(await run('set -x; docker /srv')).toEqual(['++ __dsh_run docker /srv', '++ docker /srv', '/srv [/srv]'])
  })

  test.each([
    'set -e; STATUS=3 git /x >/dev/null || echo handled; STATUS=4 command git /x >/dev/null || echo $?',
    'set -eE; trap "echo trapped \\$? \\$LINENO" ERR\nSTATUS=3 git /x >/dev/null; echo on',
    'set -eu; true\nmissing || echo $?\nmissing /x || ./missing || "$PWD" /x 2>/dev/null || echo $?',
    'f() { git "$1" >/dev/null; echo $?; }; export -f f; STATUS=2 bash --norc -c "f /x"',
    'none=; $none; echo $?; $none echo a; run=cd; $run /; pwd',
    `long=$(printf 'a/ "%.0s' {1..25000}); LONG=$long git "$long" >/dev/null; echo $?`,
    'run() { "$@"; }; set -e; run eval "false; echo no"',
    'echo "declare x=1" >e.sh; s=source; $s ./e.sh; echo $x',
    'echo "declare x=\\$?-\\$1-\\$A-\\$BASH_SOURCE; return 4" >s.sh; false; A=a . ./s.sh b >/dev/null || echo $? $x',
    'echo false >f.sh; set -e; source ./f.sh || echo handled; ! . ./f.sh; . ./f.sh; echo no',
    'echo "x=\\$?" >s.sh; f() { false; . ./s.sh; eval "$1"; echo $x $y; }; f y=2; export -f f; bash --norc -c "f y=3"',
    'false; source <(echo "echo \\$1; return 3") a; echo $?',
    'source no-such.sh; echo $?; eval "$(echo x=1)" "y=$((n = 2))"; eval "$(echo z=3)"; echo $x $y $z $n',
    'printf "#!/bin/sh\\necho \\$0 \\$A" >tool; chmod +x tool; f() { timeout 9 env A=1 ./tool; }; f; ./no-such',
    'c=break; for i in 1 2; do $c; echo no; done; e=exec; $e 7>&1; echo kept >&7',
    'e=echo; false; $e $?; false || $e $?; false | $e | cat; $e "${PIPESTATUS[*]}"',
    'b=bash; $b --norc -c "echo \\$\\$ >pid" /x & wait; echo $(($! == $(<pid)))',
    'shopt -s lastpipe; echo | git /x >/dev/null; echo on',
    'PATH=later:$PATH adb /x >/dev/null; adb /x',
    'git /x >/dev/null; echo "$_"; bash --norc -c "echo \\$PPID" /x | { read -r parent; echo $((parent == $$)); }',
    'bash --norc -c "echo \\$\\$ >pid" /x & wait; echo $(($! == $(<pid)))',
  ])('as in bash alone: %j', async (command) => {
    expect(await run(command)).toEqual(runScript(`eval ${quote(command)}`))
  })

  test("GNU tar takes C:/a.tar for a file under Git Bash's environment", async () => {
    const machine = new Machine('win32', {}, fakeWindows().overrides.fileSystem, undefined)
    const { TAR_OPTIONS } = SHELL_KINDS['git-bash'].environment(
      { kind: 'git-bash', path: '', root: 'C:\\Git' },
      machine,
    )
    const tar = `TAR_OPTIONS=${TAR_OPTIONS} tar --rsh-command=/bin/false`
    expect(await run(`mkdir C:; ${tar} -cf C:/a.tar later; ${tar} -tf C:/a.tar`)).toEqual(['later/', 'later/adb'])
  })

  test("set -e still holds inside an earlier call's function", async () => {
    expect(await run('f() { echo in; false; echo on; }', 'set -e; f /x')).toEqual(['in'])
  })

  test('kill $! reaches a wrapped program, which can read its input', async () => {
    const program =
      '#!/bin/sh\nread line; trap "echo ended $line; exit" TERM; : >ready\nfor i in $(seq 200); do sleep 0.05; done\n'
    writeFileSync(join(folder, 'bin/kubectl'), program, { mode: 0o755 })
    const command = 'echo input | kubectl /srv & until [ -e ready ]; do sleep 0.05; done; sleep 0.2; kill $!'
    expect(await run(command)).toEqual(['ended input'])
  })
})
