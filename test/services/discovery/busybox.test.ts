import { expect, test } from 'vitest'
import { fakeLinux, fakeWindows, HOME, TEMP } from '../../doubles/machine.ts'
import { servicesOn } from './services.ts'

const ANSI = 'binary BusyBox v1.38'
const UNICODE = `${ANSI} UTF-8</activeCodePage>`
const SCOOP = `${HOME}\\scoop\\apps\\busybox\\current\\busybox.exe`
const WINGET = `${HOME}\\AppData\\Local\\Microsoft\\WinGet\\Packages\\frippery.busybox-w32_Microsoft.Winget.Source_8wekyb3d8bbwe\\busybox.exe`

function choose(machine, busyboxPath = '', workspace?: string) {
  const settings = { dialect: 'busybox', bashPath: '', busyboxPath, wslDistribution: '' } as const
  const check = servicesOn(machine).discovery.choose(settings, workspace)
  expect(machine.runs).toEqual([])
  return 'shell' in check ? check.shell.path : check.reason.code
}

test.each([SCOOP, WINGET, 'D:\\bin\\busybox.exe', 'D:\\bin\\busybox64u.exe', 'D:\\MinGit\\mingw64\\bin\\busybox.exe'])(
  '%s is found, and nothing is started',
  (path) => {
    const machine = fakeWindows({ Path: 'D:\\bin;D:\\MinGit\\cmd' }).file('D:\\MinGit\\cmd\\git.exe')
    expect(choose(machine.file(path, ANSI))).toBe(path)
  },
)

test("Scoop's shim leads to the program, and a Unicode build comes before any other", () => {
  const machine = fakeWindows({ Path: 'D:\\shims' }).file('D:\\shims\\busybox.exe').file('D:\\app\\busybox.exe', ANSI)
  machine.file('D:\\shims\\busybox.shim', 'path = "D:\\app\\busybox.exe"\r\n')
  expect(choose(machine)).toBe('D:\\app\\busybox.exe')
  expect(choose(machine.file(WINGET, UNICODE))).toBe(WINGET)
})

test.each([`${TEMP}\\bin`, 'D:\\work\\bin', 'D:\\app\\node_modules\\.bin'])(
  'one in %s is used only when named',
  (folder) => {
    const machine = fakeWindows({ Path: folder }).file(`${folder}\\busybox.exe`, UNICODE)
    expect(choose(machine, '', 'D:\\work')).toBe('untrusted-folder')
    expect(choose(machine, folder, 'D:\\work')).toBe(`${folder}\\busybox.exe`)
  },
)

test.each([
  ['"D:\\my tools\\busybox64u.exe"', 'D:\\my tools\\busybox64u.exe'],
  ['/d/my tools/busybox', 'D:\\my tools\\busybox.exe'],
  ['D:/my tools/', 'D:\\my tools\\busybox64u.exe'],
  ['D:\\my tools\\sh.exe', 'misnamed'],
  ['D:\\my tools\\other.exe', 'not-busybox'],
  ['D:\\absent', 'not-found'],
])('busyboxPath: %s gives %s', (typed, expected) => {
  const machine = fakeWindows().file('D:\\my tools\\busybox.exe', ANSI).file('D:\\my tools\\busybox64u.exe', UNICODE)
  expect(choose(machine.file('D:\\my tools\\sh.exe', ANSI).file('D:\\my tools\\other.exe'), typed)).toBe(expected)
})

test("on Linux a tool's link stands for the program", () => {
  expect(choose(fakeLinux())).toBe('no-busybox')
  const machine = fakeLinux().file('/bin/busybox', ANSI).link('/bin/ash', '/bin/busybox')
  expect([choose(machine), choose(machine, '/bin/ash')]).toEqual(['/bin/busybox', '/bin/busybox'])
})
