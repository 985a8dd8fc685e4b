// What a model types on Windows, and what the programs then get.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, USES_WINE, type Agent, type Dsh } from '../support/index.ts'

const ARGV = 'console.log(process.argv.slice(2).join(" | "))'
const FORWARD = '@node "%~dp0..\\workspace\\argv.js" %*\r\n'

const BUSYBOX = process.env.DSH_TEST_BUSYBOX
const GBK = USES_WINE ? (936 as const) : undefined
const SHELLS = [
  { name: 'fresh shells, code page 936', persistent: 'never', codePage: GBK, isMsys: true },
  { name: 'a persistent shell', persistent: 'always', codePage: undefined, isMsys: true },
  ...(BUSYBOX ? [{ name: 'BusyBox, code page 936', persistent: 'always', codePage: GBK, isMsys: false }] : []),
]

describe.each(SHELLS)('$name', ({ persistent, codePage, isMsys }) => {
  let dsh: Dsh
  let agent: Agent
  /** The workspace, as DSH's prompt spells it. */
  let workspace: string
  let temp: string

  function put(path: string, text: string): void {
    mkdirSync(dirname(join(dsh.folder, path)), { recursive: true })
    writeFileSync(join(dsh.folder, path), text)
  }
  async function run(command: string): Promise<string> {
    const { text } = await agent.bash(command.replaceAll('WORKSPACE', workspace))
    const plain = text.replaceAll('\r', '').replaceAll(workspace, 'WORKSPACE').trim()
    return temp ? plain.replaceAll(temp, 'TEMP') : plain
  }
  /** Many cases in one call: a call costs more than a program does. */
  async function play(cases: [command: string, output: string][]): Promise<{ got: string; wanted: string }> {
    const output = await run(cases.map(([command]) => command).join('\n'))
    return { got: output.replace(/ +$/gm, ''), wanted: cases.map(([, lines]) => lines).join('\n') }
  }

  beforeAll(async () => {
    const env = { MSYS: 'noglob', MSYSTEM: 'UCRT64', INHERITED: '/from/dsh' }
    dsh = await startDsh({
      platform: 'windows',
      permissionMode: 'danger-full-access',
      codePage,
      env,
      config: { persistent },
    })
    workspace = dsh.machine.path(dsh.workspace)
    put('workspace/argv.js', ARGV)
    put('workspace/a b/中 文.txt', 'inside\r\n')
    put('workspace/a b/say.bat', '@echo said %1\r\n')
    put('my tools/mvn.cmd', FORWARD)
    put('my tools/npm.cmd', FORWARD)
    put('my tools/npm', '#!/usr/bin/env bash\nnode "${0%/*}/../workspace/argv.js" "$@"\n')
    put('my tools/gradle', '#!/bin/sh\necho script\n')
    put('my tools/gradle.bat', '@echo batch\r\n')
    if (!isMsys) {
      copyFileSync(BUSYBOX, join(dsh.folder, 'busybox.exe'))
      await dsh.updateSettings({ dialect: 'busybox', busyboxPath: dsh.machine.path(join(dsh.folder, 'busybox.exe')) })
    }
    agent = await dsh.createAgent()
    temp = await run('cygpath -m /tmp')
  })
  afterAll(() => dsh?.stop())
  const COLON = isMsys ? ':' : ';'
  const TOOLS = `PATH="$PWD/../my tools${COLON}$PATH";`

  test("the shell starts under the user's MSYS=noglob and a toolchain that is not installed", async () => {
    expect(await run('command -v cat')).toBe(isMsys ? '/usr/bin/cat' : 'cat')
  })

  test('cmd gets the quotes that were written', async () => {
    const { got, wanted } = await play([
      [`cmd /c 'dir /b "WORKSPACE\\a b\\*.bat"'`, 'say.bat'],
      ['cmd /c "echo \\"a b\\""', '"a b"'],
      [`CMD.EXE //d //s //C 'type "a b\\中 文.txt" && echo "%OS%"'`, 'inside\n"Windows_NT"'],
      [`"$COMSPEC" /d/c 'echo "a  b" c\\'`, '"a  b" c\\'],
      [`cmd /c'echo "a b"'`, '"a b"'],
      [`cmd /c echo '"a b"' "x&y" '&&' echo z`, '"a b" "x&y"\nz'],
      [`cmd /c '"a b\\say.bat" "c d"'`, 'said "c d"'],
      [`cmd /c '""a b\\say.bat" "c d""'`, 'said "c d"'],
      [`cmd /c "$PWD/a b/say.bat" "c d"`, 'said "c d"'],
      [`cmd /c node argv.js '{"a":"b c"}' '{"a":"&"}'`, '{"a":"b c"} | {"a":"&"}'],
      [`cmd /c 'for %i in ("a b") do @echo %i'`, '"a b"'],
      [`X=a\\ b cmd /c 'echo "%X: =_%" "100%" "%UNSET%"'`, '"a_b" "100%" "%UNSET%"'],
      ['{ time cmd /c echo timed; } 2>/dev/null', 'timed'],
      [`MSYS_NO_PATHCONV=1 cmd /c 'echo "a b"'`, '"a b"'],
      [`cmd /c $'echo a\\necho b' 2>/dev/null || echo "refused $?"`, 'refused 2'],
    ])
    expect(got).toBe(wanted)
  })

  test('a failure that is handled does not end a shell under set -e', async () => {
    const command = 'cmd /c exit 3 || echo handled; command cmd /c exit 4 || echo $?'
    expect(await run(`set -e; ${command}; set +e`)).toBe('handled\n4')
  })

  test('a path with bare backslashes means that path', async () => {
    const { got, wanted } = await play([
      ['echo hi > WORKSPACE\\输出.txt; cat WORKSPACE\\输出.txt', 'hi'],
      ['(cd WORKSPACE\\ && cat .\\输出.txt ..\\workspace\\输*.txt)', 'hi\nhi'],
      ['node WORKSPACE\\argv.js --out=WORKSPACE src\\a.js', '--out=WORKSPACE | src\\a.js'],
      ['C:\\Windows\\System32\\cmd.exe /c type WORKSPACE\\输出.txt', 'hi'],
      [`echo 'C:\\a' "C:\\b" a\\ b; cat <<'END'\nC:\\c\nEND`, 'C:\\a C:\\b a b\nC:\\c'],
    ])
    expect(got).toBe(wanted)
    expect(readFileSync(join(dsh.workspace, '输出.txt'), 'utf8')).toBe('hi\n')
  })

  test.each(['echo hi > WORKSPACE\\a b\\x.txt', 'cd WORKSPACE\\a b', 'echo hi > WORKSPACE\\$name'])(
    'an unclear path is refused before anything runs: %s',
    async (command) => {
      const before = readdirSync(dsh.workspace)
      expect(await run(`echo >ran; ${command}`)).toMatch(/nothing was run.*forward slashes/s)
      expect(readdirSync(dsh.workspace)).toEqual(before)
    },
  )

  test('arguments reach any native program as written, and real paths are converted', async () => {
    const { got, wanted } = await play([
      [`node argv.js --base=/app/ /api/v1 '/^a/' / --base=/ /t`, '--base=/app/ | /api/v1 | /^a/ | / | --base=/ | /t'],
      [
        'node argv.js /c/p /tmp/x --out=/c/p -I/c/p /api //c',
        `C:/p | TEMP/x | --out=C:/p | -IC:/p | /api | ${isMsys ? '/c' : '//c'}`,
      ],
      [`node -e 'f=console.log;f("/tmp/x")'`, '/tmp/x'],
      [`node -e $'// a/b\\\\c\\nconsole.log("ran")'`, 'ran'],
      [`python -c 'import sys; print(*sys.argv[1:])' /路由/一 x=/y`, '/路由/一 x=/y'],
      [`(${TOOLS} npm run a -- --base=/app/ /)`, 'run | a | -- | --base=/app/ | /'],
      ['echo /api/v2 | { read -r route; "$(command -v node)" argv.js "$route"; }', '/api/v2'],
    ])
    expect(got).toBe(wanted)
  })

  test('so do variables', async () => {
    const print = 'node -p "[process.env.BASE, process.env.INHERITED].join()"'
    const { got, wanted } = await play([
      [`BASE=/app ${print}`, '/app,/from/dsh'],
      [`BASE=/c/p ${print}`, 'C:/p,/from/dsh'],
      [`env BASE=/ ${print}`, '/,/from/dsh'],
      [`echo BASE=/file >.env; (set -a; . ./.env; ${print})`, '/file,/from/dsh'],
      [`export BASE=/kept; ${print}`, '/kept,/from/dsh'],
    ])
    expect(got).toBe(wanted)
    expect(await run(print)).toBe(persistent === 'always' ? '/kept,/from/dsh' : ',/from/dsh')
  })

  test('a batch file is found by its bare name, and gets its arguments', async () => {
    const { got, wanted } = await play([
      [`(${TOOLS} mvn -v`, '-v'],
      [`mvn "a b" 'u?a=1&b=2' '%OS%' '{"a":"<b>"}' /c/p /x`, 'a b | u?a=1&b=2 | %OS% | {"a":"<b>"} | C:/p | /x'],
      ['env A=1 mvn -q', '-q'],
      ['gradle', isMsys ? 'script' : 'batch'],
      ['for found in "$(command -v mvn)" "$(which mvn)"; do echo "${found##*/}"; done)', 'mvn.cmd\nmvn.cmd'],
      ['"./a b/say" it', 'said it'],
    ])
    expect(got).toBe(wanted)
  })

  test('a missing program reads as it does in bash', async () => {
    expect(await run('true\nno-such-program; no-such-program /x')).toMatch(
      /^\[stderr\]\n((?:bash: line \d+|ash[^\n]*): no-such-program: (?:command )?not found\n)\1\[exit code: 127\]$/,
    )
  })

  test("python3 is the real Python, and never the Store's stub", async () => {
    const stubs = join(dsh.folder, 'Microsoft', 'WindowsApps')
    mkdirSync(stubs, { recursive: true })
    const standIn = dsh.machine.localPath('C:\\windows\\system32\\hostname.exe')
    for (const name of ['python.exe', 'python3.exe']) copyFileSync(standIn, join(stubs, name))
    put('launcher/py.cmd', '@echo py %*\r\n')
    const STUBS = '$PWD/../Microsoft/WindowsApps'
    const { got, wanted } = await play([
      ['python3 -c "print(1)"', '1'],
      [`(PATH="${STUBS}${COLON}$PATH"; python3 -c "print(2)"; python -c "print(3)")`, '2\n3'],
      [`(PATH="${STUBS}${COLON}$PWD/../launcher"; python3 a.py; pip install x)`, 'py -3 a.py\npy -3 -m pip install x'],
    ])
    expect(got).toBe(wanted)
    expect(await run(`PATH=${STUBS} python3 -V`)).toMatch(
      /python3: (command )?not found\n.*no Python.*\n\[exit code: 127/,
    )
  })

  // The test edits the registry, which only the lab keeps apart.
  test.runIf(USES_WINE)('a folder that an installer adds to PATH is there for the next call', async () => {
    put('新 tool/bin/installed.cmd', '@echo installed\r\n')
    expect(await run('installed')).toMatch(/not found/)
    const home = dsh.machine.path(join(dsh.folder, '新 tool'))
    const add = 'reg add HKCU\\Environment /f /v'
    await run(`${add} TOOL_HOME /d '${home}' && ${add} Path /t REG_EXPAND_SZ /d '%TOOL_HOME%\\bin'`)
    expect(await run('installed')).toBe('installed')
    expect(await run('cmd /c installed')).toBe('installed')
  })
})
