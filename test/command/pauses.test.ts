import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { longestBashPause } from '../../src/command/pauses/bash.ts'
import { longestPowerShellPause } from '../../src/command/pauses/powershell.ts'

type Context = (command: string) => string

describe('bash', () => {
  test.each([
    ['sleep 60', 60],
    ['sleep 2m', 120],
    ['sleep 1h 0.5m .5', 3630.5],
    ['sleep infinity', Infinity],
    ['/bin/sleep "7" >/dev/null', 7],
    ['LC_ALL=C command sleep -- 7', 7],
    ['sleep 4; sleep 4', 8],
    ['sleep 4 && sleep 4', 8],
    ['sleep 4; curl x; sleep 4', 4],
    ['sleep 4 || sleep 4', 4],
    ['timeout /t 20', 20],
    ['cmd //c TIMEOUT.exe //T 20 //NOBREAK', 20],
    ['until curl x; do sleep 2; done', 2],
    ['for i in {1..30}; do curl x && break; sleep 1; done', 1],
    ['f() { sleep 9; f; }; g() { f; }; g', 9],
    ['sleep $n; sleep "$(f)"; sleep 9$unit; sleep 9 $more; sleep 9x; sleep', 0],
    ['timeout 2 sleep 60; timeout 60 make', 2],
    ['nice sleep 60', 60],
    ['env A=1 timeout -s KILL 90 sleep 60', 60],
    ["bash -c 'sleep 60'", 60],
    ["trap 'sleep 60' INT; setsid -f sleep 60", 0],
    ['sleep() { :; }; sleep 60', 0],
    ['echo sleep 60; ./sleeper 60', 0],
    ['sleep 60; if', 0],
  ])('%j pauses for %d seconds', async (command, seconds) => {
    expect(await longestBashPause(command)).toBe(seconds)
  })

  const waiting: Context[] = [
    (command) => `a; ${command}\nb`,
    (command) => `a && { ${command}\n} | b`,
    (command) => `( ${command}\n) >out`,
    (command) => `x="$( ${command}\n)"`,
    (command) => `while a; do ${command}\ndone`,
    (command) => `if a; then b; else ${command}\nfi`,
    (command) => `a & ${command}`,
  ]
  const notWaiting: Context[] = [
    (command) => `{ ${command}\n} & a`,
    (command) => `a <( ${command}\n)`,
    (command) => `unused() { ${command}\n}`,
    (command) => `echo '${command}'`,
    (command) => `a # ${command.replaceAll('\n', ' ')}`,
    (command) => `cat <<\\END\n${command}\nEND`,
  ]
  testContexts(longestBashPause, (seconds) => `sleep ${seconds}`, waiting, notWaiting)
})

describe('PowerShell', () => {
  test.each([
    ['Start-Sleep 30', 30],
    ['start-sleep -Seconds 7.5 # note', 7.5],
    ['sleep -s:30\r\nb', 30],
    ['Start-Sleep -Milliseconds 6000', 6],
    ['Start-Sleep -m 500', 0.5],
    ['Start-Sleep `\r\n  -Seconds 8', 8],
    ['Start-Sleep 4; Start-Sleep 4', 8],
    ['Start-Sleep 4; a; Start-Sleep 4', 4],
    ['timeout /t 20 /nobreak > $null', 20],
    ['& timeout.exe 20 2>&1 | Out-Null', 20],
    ['cmd /c timeout /t 20', 20],
    ['1..3 | % { Start-Sleep 9 }', 9],
    ['do { Start-Sleep 1 } until (Test-Path x)', 1],
    ['Write-Host "a`"; Start-Sleep 9; `""; "b``"; Start-Sleep 7', 7],
    ['Write-Host a#b; Start-Sleep 7', 7],
    ['Start-Sleep $n; Start-Sleep (9 - 8); Start-Sleep 9 -Bogus; Start-Sleep -Duration 9', 0],
    ['Write-Host Start-Sleep 30; Write-Host (a) Start-Sleep 30; $x = @{ sleep = 60 }', 0],
    ['1..3 | ForEach-Object -Parallel { Start-Sleep 9 } -AsJob', 0],
    ['Start-Sleep 30; if (', 0],
  ])('%j pauses for %d seconds', (command, seconds) => {
    expect(longestPowerShellPause(command)).toBe(seconds)
  })

  const waiting: Context[] = [
    (command) => `a; ${command}\nb`,
    (command) => `if ($a -eq '}') { b } else { ${command}\n}`,
    (command) => `while (!(a)) { ${command}\n}`,
    (command) => `for ($i = 0; $i -lt 3; $i++) {\r\n${command}\r\n}`,
    (command) => `try { ${command}\n} catch { b }`,
    (command) => `& { ${command}\n}`,
    (command) => `$x = $( ${command}\n)`,
  ]
  const notWaiting: Context[] = [
    (command) => `Start-Job -ScriptBlock { ${command}\n}`,
    (command) => `& { ${command}\n} &`,
    (command) => `function f($a) { ${command}\n}`,
    (command) => `Write-Host '${command.replaceAll("'", "''")}'`,
    (command) => `Write-Host "${command}"`,
    (command) => `$x = @'\nit's\n${command}\n'@`,
    (command) => `a # ${command.replace(/[\r\n]/g, ' ')}`,
    (command) => `<#\n${command}\n#>`,
  ]
  testContexts(longestPowerShellPause, (seconds) => `Start-Sleep ${seconds}`, waiting, notWaiting)

  test.each(['"', "'", '`', '(', '@"\n', '<#', 'a ', '{}', '\n'])('reads a megabyte of %j', (piece) => {
    expect(longestPowerShellPause(`Write-Host "${piece.repeat(1_000_000 / piece.length)}`)).toBe(0)
    expect(longestPowerShellPause(piece.repeat(1_000_000 / piece.length))).toBe(0)
  })
})

function testContexts(longestPause, pause: (seconds: number) => string, waiting: Context[], notWaiting: Context[]) {
  const nesting = fc.array(fc.constantFrom(...waiting), { maxLength: 3 })
  const within = (contexts: Context[], command: string) => contexts.reduce((text, wrap) => wrap(text), command)
  const seconds = fc.integer({ min: 1, max: 999 })
  test('a pause counts wherever it is waited for, and nowhere else', () =>
    fc.assert(
      fc.asyncProperty(
        seconds,
        nesting,
        fc.constantFrom(...notWaiting),
        nesting,
        async (length, inner, hide, outer) => {
          const command = within(inner, pause(length))
          expect(await longestPause(within(outer, command))).toBe(length)
          expect(await longestPause(within(outer, hide(command)))).toBe(0)
          expect(await longestPause(`${within(outer, hide(command))}\n${pause(3)}`)).toBe(3)
        },
      ),
      { seed: 6, numRuns: 500 },
    ))
}
