import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hintFor } from '../../src/command/hints/hints.ts'
import { realShell } from '../shell/real-shells.ts'

const onWindows = (command: string, output: string, more = {}) =>
  hintFor({
    command,
    output,
    exitCode: 1,
    isOnWindows: true,
    hasOwnPids: true,
    hasPwsh: false,
    isConfined: false,
    ...more,
  })

test('a failure gets one note, after its own output and ahead of the exit marker; a success gets none', async () => {
  const { run } = await realShell('bash')
  expect((await run('echo out; true 2>$null')).text).toMatch(
    /^out\n\[stderr\]\n.*ambiguous redirect\n\[note: .*`2>\/dev\/null`\]\n\[exit code: 1\]$/,
  )
  expect((await run('true 2>$null; true')).text).not.toContain('[note')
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
    ])
      expect.soft(await noteOf(command), command).toBeUndefined()
  },
)

test('names the pwsh tool only where the agent has it', () => {
  const output = 'bash: line 1: Get-Service: command not found'
  expect(onWindows('Get-Service', output, { hasPwsh: true })).toContain('the `pwsh` tool')
  expect(onWindows('Get-Service', output)).toContain('powershell -NoProfile')
})

test("gives Windows' advice only where it is true", () => {
  const decoding = "UnicodeDecodeError: 'gbk' codec can't decode byte"
  expect(onWindows('python a.py', decoding)).toContain('PYTHONUTF8=1')
  expect(onWindows('PYTHONUTF8=1 python a.py', decoding)).toBeUndefined()
  expect(onWindows('python a.py', decoding, { isOnWindows: false })).toBeUndefined()
  expect(onWindows('a & p=$!; taskkill /PID $p', 'ERROR')).toContain('`kill $!`')
  expect(onWindows('a & taskkill /PID $!', 'ERROR', { hasOwnPids: false })).toBeUndefined()
  expect(onWindows('powershell -c "ps | % { $_.Name }"', '')).toContain('single quotes')
  expect(onWindows(String.raw`powershell -c "ps | % { \$_.Name }"`, '')).toBeUndefined()
  expect(onWindows(`powershell -c 'echo "$_"'`, '')).toBeUndefined()
})
