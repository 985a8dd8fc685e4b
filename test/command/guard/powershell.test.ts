// Verdicts only: no line here reaches a shell.
import { expect, test } from 'vitest'
import { Machine } from '../../../src/base/machine.ts'
import { judgePowerShell } from '../../../src/command/guard/powershell.ts'
import { protectionOf } from '../../../src/command/guard/protection.ts'
import { fakeWindows } from '../../doubles/machine.ts'
import { GENERATIONS, pluginHost } from '../../tools/plugin-host.ts'

const WORKSPACE = 'D:\\code\\app'
const { fileSystem } = fakeWindows().overrides
const machine = new Machine('win32', { USERPROFILE: 'C:\\Users\\Ann Lee', SystemDrive: 'C:' }, fileSystem, undefined!)
const protection = { ...protectionOf(machine, WORKSPACE), pid: 77, parentPid: 76 }
const misjudged = (text: string, harm?: string) =>
  text
    .trim()
    .split(/\s*\n\s*/)
    .filter((line) => judgePowerShell(line, protection, machine, WORKSPACE) !== harm)

test('refuses what would end DSH', () => {
  const lines = String.raw`
    Stop-Process -Name node -Force
    stop-process -n 'NODE'
    Stop-Process -Name:node
    Stop-Process -Name python, node -ErrorAction SilentlyContinue
    spps -Name no*
    kill 77
    Stop-Process -Id 12,77
    Get-Process node | Stop-Process -Force
    Get-Process -Name "node" -ErrorAction SilentlyContinue | kill
    Get-Process | Stop-Process
    Get-Process | Where-Object { $_.ProcessName -eq 'node' } | Stop-Process
    ps | ? Name -like '*node*' | kill
    Get-Process node | ForEach-Object { Stop-Process -Id $_.Id }
    Get-Process node | % { $_.Kill() }
    (Get-Process node).Kill()
    Stop-Process -Id (Get-Process node).Id
    echo a; if ($x) { taskkill /F /IM node.exe 2>$null }
    & taskkill.exe -f -pid 77
    taskkill /F /FI "IMAGENAME eq node.exe"
    taskkill /T /PID 76
    cmd /c "taskkill /f /im node.exe"
    powershell -NoProfile -Command "Stop-Process -Name node"`
  expect(misjudged(lines, 'ends-dsh')).toEqual([])
})

test('refuses what would wipe a folder', () => {
  const lines = String.raw`
    Remove-Item -Recurse -Force ~
    Remove-Item $HOME -Recurse
    Remove-Item -Path "$env:USERPROFILE\*" -Recurse:$true
    rm -r -fo "$HOME"\*
    ri -LiteralPath 'c:/users/ann lee/' -Recurse
    Remove-Item C:\Users -Recurse
    Remove-Item dist, .. -Recurse
    Remove-Item -Recurse @('dist', '~')
    del -Recurse E:\*.*
    rd -Recurse \
    Remove-Item $env:SystemDrive\ -Recurse
    cd ..; Remove-Item * -Recurse
    Get-ChildItem ~ -Force | Remove-Item -Recurse -Force
    cmd /c rd /s /q \
    cmd /c "rd /s/q D:\"
    cmd /c 'del /s /q "%USERPROFILE%\*"'`
  expect(misjudged(lines, 'wipes-folder')).toEqual([])
})

test('passes ordinary work, and text that only mentions such a command', () => {
  const lines = String.raw`
    Remove-Item -Recurse -Force node_modules, dist
    Remove-Item * -Recurse
    Remove-Item ..\other -Recurse
    Remove-Item ~\.cache\* -Recurse
    Remove-Item ~\*.tmp -Recurse
    Remove-Item ~\* -Recurse -Include *.tmp
    Remove-Item ~ -Recurse -WhatIf
    Remove-Item ~\*
    Remove-Item '$HOME' -Recurse
    Remove-Item "$dir\*" -Recurse
    Remove-Item (Join-Path $HOME '.cache') -Recurse
    Remove-Item ("$HOME" + '\.cache') -Recurse
    Remove-Item $env:TEMP\x -Recurse
    cd src; Remove-Item ..\* -Recurse
    cd $dir; Remove-Item .. -Recurse
    Get-ChildItem ~ -Filter *.tmp | Remove-Item -Recurse
    Get-ChildItem ~ *.tmp | Remove-Item -Recurse
    Get-ChildItem ~ | Where-Object Name -like 'tmp*' | Remove-Item -Recurse
    Get-ChildItem dist | Remove-Item -Recurse
    cmd /c rd /s /q node_modules
    Stop-Process -Id 770 -Force
    Stop-Process -Name nodemon
    Stop-Process -Id $server.Id
    Stop-Process -Id (Get-NetTCPConnection -LocalPort 77).OwningProcess
    Get-Process -Id $id | Stop-Process
    Get-Process -Id (Get-NetTCPConnection -LocalPort 3000).OwningProcess | Stop-Process
    Get-Process node | Where-Object { $_.CommandLine -like '*vite*' } | Stop-Process
    Get-Process node | Where-Object { $_.Id -ne 77 } | Stop-Process
    Get-Process node | ForEach-Object { if ($_.Id -ne 77) { Stop-Process $_ } }
    Get-Process node; Stop-Process -Id 12
    Get-Process python | Stop-Process
    taskkill /F /PID 12 /T
    taskkill /IM node.exe /FI "WINDOWTITLE eq dev"
    Write-Output "Stop-Process -Name node; rm -r ~"
    git commit -m 'taskkill /IM node.exe' # Remove-Item -Recurse ~`
  expect(misjudged(lines)).toEqual([])
})

test('reads deep brackets and long lines to their end', () => {
  for (const unit of ['(', 'rm -r x;', 'cmd /c ', 'ps|%{', 'a"b"', 'rm -r a '])
    expect(judgePowerShell(unit.repeat(20_000), protection, machine, WORKSPACE)).toBeUndefined()
})

test.each(GENERATIONS)("DSH %s's own pwsh is guarded, unless the setting is off", async (generation) => {
  for (const safetyGuard of [true, false]) {
    const { host } = await pluginHost({ generation, config: { dialect: 'pwsh', safetyGuard } })
    const agent = await host.createAgent()
    const { text } = await host.call(agent, 'pwsh', { description: 'x', command: 'Stop-Process -Name node' })
    expect(text.includes('refused by safetyGuard')).toBe(safetyGuard)
  }
})
