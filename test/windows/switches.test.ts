import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, type Agent, type Dsh } from '../support/index.ts'

/** Copies of node.exe under these names, which print their arguments when the first one is `argv.js`. */
const STAND_INS = ['docker', 'kubectl', 'adb', 'wsl', 'git', 'ag', 'msbuild']

let dsh: Dsh
let temp: string

beforeAll(async () => {
  dsh = await startDsh({ platform: 'windows', permissionMode: 'danger-full-access' })
  const [node, path] = await dsh.evaluate(() => [process.execPath, process.env.PATH])
  const bin = join(dsh.folder, 'stand-ins')
  mkdirSync(bin)
  for (const name of STAND_INS) copyFileSync(dsh.machine.localPath(node), join(bin, `${name}.exe`))
  writeFileSync(join(dsh.workspace, 'argv.js'), 'console.log(process.argv.slice(2).join(" | "))')
  writeFileSync(
    join(bin, 'first.js'),
    `console.log([require('path').basename(process.argv[1]), ...process.argv.slice(2)].join(' | ')); process.exit()`,
  )
  writeFileSync(join(bin, 'build.bat'), '@echo %*\r\n')
  await dsh.restart({ env: { PATH: `${dsh.machine.path(bin)};${path}` } })
  temp = (await (await dsh.createAgent()).bash('cygpath -m /tmp')).text.trim()
})
afterAll(() => dsh?.stop())

describe.each(['standard', 'minimal'])('in the %s preset', (preset) => {
  let agent: Agent
  beforeAll(async () => {
    agent = await dsh.createAgent({ preset })
  })
  async function outputOf(command: string): Promise<string> {
    const { text } = await (preset === 'minimal' ? agent.call('bash', { command }) : agent.bash(command))
    return text.replaceAll('\r', '').replaceAll(temp, 'TEMP').trim()
  }

  test.each([
    'cmd /c echo ok',
    'cmd //c echo ok',
    'CMD.EXE /d /C "echo ok" | cat',
    '/c/Windows/System32/cmd.exe /c echo ok',
    'C:/WINDOWS/system32/cmd /c echo ok',
    'true && echo "$(cmd /c echo ok)"',
    'env A=1 cmd /c echo ok',
    'command cmd /c echo ok',
    '(flags=(/d /c); cmd.exe "${flags[@]}" echo ok)',
    'cmd /c node "$PWD/argv.js" ok',
    'c=cmd; $c /c echo ok',
    "bash -c 'cmd /c echo ok'",
    "env A=ok sh -c 'cmd /c echo $A'",
    'line="cmd /c echo ok"; eval "$line"',
  ])('%s', async (command) => {
    expect(await outputOf(command)).toBe('ok')
  })

  test("Windows' own programs get their switches", async () => {
    expect(await outputOf('tasklist /NH /FO CSV')).toMatch(/^"node\.exe","\d+"/m)
    expect(await outputOf('reg query "HKLM\\SYSTEM\\CurrentControlSet\\Control\\Nls\\CodePage" /v ACP')).toMatch(
      /ACP +REG_SZ +\d+$/,
    )
    const victim = 'node -e "console.log(process.pid); setTimeout(() => console.log(`survived`), 60000)"'
    expect(
      await outputOf(`${victim.replaceAll('`', "'")} | { read pid; taskkill /F /PID $pid >nul; cat; echo ok; }`),
    ).toBe('ok')
  })

  test.each([
    [
      'msbuild',
      "/m //v /p:A=b /nologo '/C:a\\b' /c/p/a.sln /tmp",
      '/m | /v | /p:A=b | /nologo | /C:a\\b | C:/p/a.sln | TEMP',
    ],
    ['git', 'show topic/a:.editorconfig HEAD:./a', 'show | topic/a:.editorconfig | HEAD:./a'],
    ['git', '-C /c/p grep /api/v1 --git-dir=/tmp/g', '-C | C:/p | grep | /api/v1 | --git-dir=TEMP/g'],
    ['docker', 'run -w /srv app /bin/ls / /tmp/x //srv', 'run | -w | /srv | app | /bin/ls | / | /tmp/x | /srv'],
    ['docker', 'run -v /c/src:/srv --volume=/tmp/a:/tmp/b:ro', 'run | -v | C:/src:/srv | --volume=TEMP/a:/tmp/b:ro'],
    ['docker', 'run -v ./a:/a -v /var/run/d:/d -e A=/tmp', 'run | -v | ./a:/a | -v | /var/run/d:/d | -e | A=/tmp'],
    ['docker', 'run -v/c/p:/c/p -w /c/p', 'run | -vC:/p:/c/p | -w | /c/p'],
    [
      'docker',
      'run --mount=src=/tmp,dst=/a --mount type=bind,source=/c/p -t',
      'run | --mount=src=TEMP,dst=/a | --mount | type=bind,source=C:/p | -t',
    ],
    ['docker', 'cp /tmp/a app:/tmp/b', 'cp | TEMP/a | app:/tmp/b'],
    [
      'kubectl',
      '--kubeconfig=/c/k exec pod -- cat /etc/hosts',
      '--kubeconfig=C:/k | exec | pod | -- | cat | /etc/hosts',
    ],
    ['adb', 'push /tmp/a /data/local/tmp', 'push | TEMP/a | /data/local/tmp'],
    ['wsl', 'ls /tmp /home/me /mnt/c', 'ls | /tmp | /home/me | /mnt/c'],
    ['node', '/c/p/a.js /tmp/x', 'C:/p/a.js | TEMP/x'],
    ['node', '/dev/x /home/index', '/dev/x | /home/index'],
    ['ag', '-e /usr/bin/env -e /tmp/ /tmp/x', '-e | /usr/bin/env | -e | /tmp/ | TEMP/x'],
  ])('%s %s', async (program, args, received) => {
    expect(await outputOf(`${program} argv.js ${args}`)).toBe(received)
  })

  test('a search pattern arrives as it was written', async () => {
    const run = (line: string) =>
      outputOf(
        `NODE_OPTIONS='-r ${dsh.machine.path(join(dsh.folder, 'stand-ins', 'first.js')).replaceAll('\\', '/')}' ${line}`,
      )
    // Node takes the first word for its script, and makes a full path of it.
    expect(await run('ag /tmp /c/p')).toBe('tmp | C:/p')
    expect(await run('git grep //TODO')).toBe('grep | //TODO')
    expect(await run('git log -S/etc/hosts -- /c/p')).toBe('log | -S/etc/hosts | -- | C:/p')
  })

  test('a script is fitted as a command is, and keeps its name, arguments and lines', async () => {
    const script = `#!/bin/bash\nset -eu\ncmd /c echo 好 2>nul >/dev/null\nnode argv.js /api "$1"\necho "\${BASH_SOURCE[0]} $LINENO"\nexit 3\n`
    writeFileSync(join(dsh.folder, 'job.sh'), script)
    const path = dsh.machine.path(join(dsh.folder, 'job.sh')).replaceAll('\\', '/')
    for (const start of [`bash '${path}'`, `"${path}"`])
      expect(await outputOf(`${start} '中 文'; echo $?`)).toBe(`/api | 中 文\n${path} 5\n3`)
  })

  test.each([
    '$dir/deploy',
    'env A=1 $dir/deploy.sh',
    'command bash -euo pipefail $dir/deploy',
    'f() { /bin/bash $dir/deploy; }; f',
    'for each in $dir/dep*.sh; do "$each"; done',
    'eval "$(cat $dir/deploy)"',
  ])('so is the code that %s runs', async (command) => {
    for (const name of ['deploy', 'deploy.sh'])
      writeFileSync(join(dsh.folder, name), '#!/usr/bin/env bash\nnode argv.js /api 2>nul\n', { mode: 0o755 })
    expect(await outputOf(`dir=..; ${command}`)).toBe('/api')
  })

  test('a sourced file runs as it is, with a note if MSYS2 will spoil one of its words', async () => {
    writeFileSync(join(dsh.folder, 'quiet.sh'), 'echo $? "$BASH_SOURCE" "$1" 2> /dev/null; declare kept=/app')
    expect(await outputOf('false; . ../quiet.sh 好; echo $kept')).toBe('1 ../quiet.sh 好\n/app')
    writeFileSync(join(dsh.folder, 'route.sh'), 'node argv.js /api')
    expect(await outputOf('source "$(echo ..)/route.sh" 2>/dev/null')).toMatch(/Git\/api\n\[note: .*`\/api`.*\]$/)
    for (const command of ['f() { . ../route.sh; }; f', 'PATH=$PATH:..; source route.sh'])
      expect(await outputOf(command)).toMatch(/Git\/api\n\[note: .*`\/api`.*\]$/)
  })

  test.each(['source <(echo node argv.js /api)', 'f() { eval "$1"; }; f "node argv.js /api"'])(
    '%s keeps its words',
    async (command) => expect(await outputOf(command)).toBe('/api'),
  )

  test('a script that is too long to be read gets a note', async () => {
    writeFileSync(join(dsh.folder, 'long.sh'), `echo ran\n${'# 注释\n'.repeat(50_000)}`)
    expect(await outputOf('bash ../long.sh')).toMatch(/^ran\n\[note: .*long.sh could not be read first.*\]$/)
  })

  test("a trap's handler, and a function that is named at run time, see the last status", async () => {
    expect(await outputOf(`(h() { echo $?; }; trap h EXIT; f=h; false; $f; exit 3); :`)).toBe('1\n3')
  })

  test('builtins and functions that are named at run time act as in bash', async () => {
    expect(await outputOf(`c=break; for i in 1; do $c; echo no; done; d=declare; $d x=1; echo $x`)).toBe('1')
    expect(await outputOf(`(run() { "$@"; }; set -e; run eval 'false; echo no'); echo $?`)).toBe('1')
  })

  test('a batch file gets its switches', async () => {
    expect(await outputOf('build.bat /q /Release /c/p')).toBe('/q /Release C:/p')
  })

  test("the user's own setting wins", async () => {
    expect(await outputOf("MSYS2_ARG_CONV_EXCL='*' docker argv.js /c/p")).toBe('/c/p')
    expect(await outputOf('(export MSYS_NO_PATHCONV=1; msbuild argv.js /m /c/p)')).toBe('/m | /c/p')
    expect(await outputOf('MSYS2_ARG_CONV_EXCL=/kept docker argv.js /kept /srv')).toMatch(/^\/kept \| C:.*\/srv$/)
  })

  test("MSYS2's own programs and later calls are not affected", async () => {
    const command = `cmd /c exit 3; echo $? "\${MSYS2_ARG_CONV_EXCL-unset}"; gawk 'BEGIN { print ARGV[1] }' /c`
    expect(await outputOf(command)).toBe('3 unset\n/c')
  })

  test('kill $! ends a wrapped program', async () => {
    const program = `docker -e 'console.log("up"); setTimeout(() => console.log("survived"), 60000)' /srv`
    const command = `{ ${program} & echo $! >/tmp/pid; wait; } | { read up; sleep 1; kill $(</tmp/pid); echo $up; cat; }`
    expect(await outputOf(command)).toBe('up')
  })

  test('a redirect to nul makes no file, and text stays as it is', async () => {
    const command = `echo a >nul; node missing.js 2>NUL; echo "$(echo b >"Nul")>nul"; cat <<'END'\n2>nul\nEND\necho *`
    expect(await outputOf(command)).toBe('>nul\n2>nul\nargv.js')
  })
})

test("Ctrl+C reaches a job's shell, and the result says what it may not reach", async () => {
  const agent = await dsh.createAgent()
  async function start(command: string, pattern: string) {
    const [id] = /bash-\d+/.exec((await agent.bash(command, { interactive: true, wait_for: pattern })).text)
    return async (text: string, wait_for: string) =>
      (await agent.call('job_input', { job_id: id, text, wait_for, timeout_ms: 30_000 })).text
  }
  const loop = await start(`trap 'echo cleaned up; exit' INT; echo ready; while :; do sleep 1; done`, 'ready')
  expect(await loop('\u0003', 'cleaned')).toMatch(/cleaned up.*a Windows program may/s)
})
