// The guard and the lines of help, on code page 936. A fatal command names a stand-in by its path, or gets only a verdict.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { writeStandIns } from '../command/guard/stand-ins.ts'
import { startDsh, USES_WINE, type Agent, type Dsh } from '../support/index.ts'

let dsh: Dsh
let agent: Agent
const textOf = async (command: string) => (await agent.bash(command)).text

beforeAll(async () => {
  dsh = await startDsh({
    platform: 'windows',
    permissionMode: 'danger-full-access',
    ...(USES_WINE && { codePage: 936 }),
  })
  agent = await dsh.createAgent()
  writeStandIns(join(dsh.workspace, 'stand-ins'))
  mkdirSync(join(dsh.workspace, 'dist'))
  writeFileSync(join(dsh.workspace, 'build.bat'), '@echo built\r\n')
  writeFileSync(join(dsh.workspace, 'notes.txt'), '说明书\n')
})
afterAll(() => dsh?.stop())

/** The fatal words are sent only once the stand-in is known to be what runs. */
async function byVariable(program: string, words: string) {
  const call = `PATH="$PWD/stand-ins"; [ "$(command -v ${program})" = "$PATH/${program}" ] || exit 9; P=${program}; $P`
  expect(await textOf(`${call} absent`)).toBe(`ran ${program} absent\n`)
  return textOf(`${call} ${words}`)
}
const REFUSED = /^\[stderr\]\nrefused: [^]*refused by safetyGuard[^]*\[exit code: 126\]$/

describe('safetyGuard', () => {
  test.each(['standard', 'minimal'])('ends a call in the %s preset', async (preset) => {
    const own = await dsh.createAgent({ preset })
    const run = async (command: string) =>
      (await own.call('bash', { command, ...(preset === 'standard' && { description: 'x' }) })).text
    expect(await run('stand-ins/taskkill /F /PID 99999')).toBe('ran taskkill /F /PID 99999\n')
    for (const [command, why] of [
      ['taskkill /F /IM node.exe 2>nul', 'end DSH.*netstat'],
      ['rm -rf "$UNSET/"* 2>nul | cat', 'recursively delete'],
    ]) {
      const text = await run(`echo before; stand-ins/${command}; echo after`)
      expect(text).toMatch(new RegExp(`^before\\n[^]*refused by safetyGuard.*${why}[^]*\\[exit code: 126\\]$`))
      expect(text).not.toMatch(/after|ran /)
    }
  })

  test('sees a program whose name is in a variable', async () => {
    expect(await byVariable('taskkill', '/F /IM node.exe')).toMatch(REFUSED)
    expect(await byVariable('rm', '-rf "$UNSET/"*')).toMatch(REFUSED)
  })

  test("knows Windows' folders and processes in every spelling", async () => {
    const pid = await dsh.evaluate(() => process.pid)
    const verdicts = {
      155: String.raw`rm -rf /c|rm -rf /c/|rm -rf /c/*|rm -rf /z|rm -rf /z/*|rm -rf /*|rm -rf C:/|rm -rf 'C:\'|rm -rf c:|rm -rf /|rm -rf ~|rm -rf ~/*|rm -rf "$USERPROFILE"|rm -rf /C/USERS|rm -rf ..|rm -rf 'C:/Program Files/Git'|cmd /c rd /s /q '\'|cmd /c "rd /s /q $UNSET\\"|cmd //c 'del /s /q C:\*'|cmd /c 'rd /s /q "%USERPROFILE%"'|cmd /c rd /s /q /c/`,
      154: `taskkill /F /PID ${pid}|kill -f ${pid}|cmd /c taskkill /im NODE.EXE`,
      0: String.raw`rm -rf dist|rm -rf "$PWD"/*|rm -rf /tmp/x|rm -rf /c/no-such|rm -rf /usr|cmd /c rd /s /q dist|cmd /c 'del /s /q *'|taskkill /PID 99999`,
    }
    for (const [verdict, list] of Object.entries(verdicts)) {
      const lines = list.split('|')
      const script = lines.map((line) => `__dsh_judge ${line} 2>/dev/null; echo $?`).join('\n')
      const printed = (await textOf(`false && stand-ins/rm -r "$x"\n${script}`)).split('\n')
      expect.soft(lines.filter((_, index) => printed[index] !== verdict)).toEqual([])
    }
  })
})

test("safetyGuard reads the text for DSH's own pwsh", async () => {
  const confined = await dsh.createAgent({ mode: 'workspace-write' })
  for (const command of ['./no-such/taskkill /F /IM node.exe', './no-such/rd /s /q ..']) {
    const { text } = await confined.call('pwsh', { description: 'x', command })
    expect(text).toContain('refused by safetyGuard, and nothing was run')
  }
})

describe('a line of help', () => {
  test.each([
    ['Get-ChildItem -Recurse', "use ls or find, or `powershell -NoProfile -Command '…'`"],
    ['node -v 2>$null', '`2>/dev/null`'],
    ['cd /d C:/Windows', '`cd D:/x`'],
    ['cd %USERPROFILE%', '`"$USERPROFILE"`'],
    ['$env:PORT=3000', '`export PORT=value`'],
    ['source .venv/bin/activate', '`.venv/Scripts/activate`'],
    ['build.bat', '`./build.bat`'],
    ['lsof -i :3000', '`netstat -ano`'],
    ['false & stand-ins/taskkill /PID $!; wait $!', '`kill $!`'],
    ['stand-ins/powershell -c "ps | % { $_.Name }"; false', 'single quotes'],
    ['cmd /c exit 9009', 'probably 9009'],
    ['node -e "process.exit(0xC0000409|0)"', 'crashed'],
    ...(USES_WINE ? [[`python -c "open('notes.txt').read()"`, '`PYTHONUTF8=1`']] : []),
  ])('%s', async (command, advice) => {
    const notes = (await textOf(command)).split('\n').filter((line) => line.startsWith('[note: '))
    expect(notes).toEqual([expect.stringContaining(advice)])
  })

  test('the advice for Python works', async () => {
    expect(await textOf(`PYTHONUTF8=1 python -c "print(open('notes.txt').read())"`)).toMatch(/^说明书\n+$/)
  })
})

// Last, since it restarts DSH. BusyBox's tools cannot be shadowed, so its commands name a program that does not exist.
if (process.env.DSH_TEST_BUSYBOX) testBusybox(process.env.DSH_TEST_BUSYBOX)

function testBusybox(program: string) {
  test('safetyGuard in BusyBox for Windows', async () => {
    await dsh.restart({ config: { dialect: 'busybox', busyboxPath: dsh.machine.path(program) } })
    agent = await dsh.createAgent()
    for (const command of ['taskkill /F /IM NODE.exe', 'rm -rf "$UNSET/"* 2>/dev/null | cat', 'rm -rf ~']) {
      const text = await textOf(`echo before; ./no-such/${command}; echo after`)
      expect(text).toMatch(/^before\n[^]*refused by safetyGuard[^]*\[exit code: 126\]$/)
      expect(text).not.toContain('after')
    }
    expect(await byVariable('taskkill', '/F /IM node.exe')).toMatch(REFUSED)
    expect(await textOf('P=./no-such/rm; $P -rf "$UNSET/"*')).toContain('refused by safetyGuard')
    expect(await textOf('./no-such/rm -rf "$PWD/dist" 2>/dev/null; echo $?')).toBe('127\n')
  })
}
