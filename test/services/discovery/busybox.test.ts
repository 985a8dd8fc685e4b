import { expect, test } from 'vitest'
import { BUSYBOX, fakeLinux, fakeWindows, HOME, TEMP } from '../../doubles/machine.ts'
import { servicesOn } from './services.ts'

const MANIFEST = ' UTF-8</activeCodePage>'
const OLD = `binary BusyBox v1.38.0-FRP-6075${MANIFEST}`
const INSTALLED = `${HOME}\\.dsh\\shell-switch\\bin\\busybox.exe`

function check(machine, busyboxPath = '', workspace?: string) {
  const settings = { dialect: 'busybox', bashPath: '', busyboxPath, wslDistribution: '' } as const
  const result = servicesOn(machine).discovery.choose(settings, workspace)
  expect(machine.runs).toEqual([])
  return result
}

function choose(...args: Parameters<typeof check>) {
  const result = check(...args)
  return 'shell' in result ? result.shell.path : result.reason.code
}

test.each([INSTALLED, 'D:\\bin\\busybox.exe', 'D:\\bin\\busybox64u.exe', 'D:\\bin\\busybox64a.exe'])(
  '%s is found, and nothing is started',
  (path) => expect(choose(fakeWindows({ Path: 'D:\\bin' }).file(path, BUSYBOX))).toBe(path),
)

test("Scoop's shim leads to the program, and the installed one comes before any other", () => {
  const machine = fakeWindows({ Path: 'D:\\shims' }).file('D:\\shims\\busybox.exe')
  machine.file('D:\\app\\busybox.exe', BUSYBOX).file('D:\\shims\\busybox.shim', 'path = "D:\\app\\busybox.exe"\r\n')
  expect(choose(machine)).toBe('D:\\app\\busybox.exe')
  expect(choose(machine.file(INSTALLED, BUSYBOX))).toBe(INSTALLED)
})

test.each([
  [OLD, /BusyBox 1\.38\. Builds before 1\.39.*Install BusyBox/],
  [`BusyBox v1.4.0${MANIFEST}`, /Builds before/],
  [`BusyBox version${MANIFEST}`, /Builds before/],
  ['BusyBox v1.38.0', /Builds before/],
  ['BusyBox v1.39.0', /without Unicode.*Install BusyBox/],
])('"%s" is refused, whether it is found or named', (content, expected) => {
  const machine = fakeWindows({ Path: 'D:\\bin' }).file('D:\\bin\\busybox.exe', content)
  for (const named of ['', 'D:\\bin', 'D:\\bin\\busybox.exe'])
    expect(check(machine, named)).toMatchObject({ reason: { en: expect.stringMatching(expected) } })
})

test.each(['1.39.0.git', '1.40.0-FRP', '1.100.1', '2.0.0'])('%s is used, after an old one on PATH', (version) => {
  const machine = fakeWindows({ Path: 'D:\\old;D:\\new' }).file('D:\\old\\busybox.exe', OLD)
  expect(choose(machine.file('D:\\new\\busybox.exe', `BusyBox v${version}${MANIFEST}`))).toBe('D:\\new\\busybox.exe')
})

test.each([`${TEMP}\\bin`, 'D:\\work\\bin', 'D:\\app\\node_modules\\.bin'])(
  'one in %s is used only when named',
  (folder) => {
    const machine = fakeWindows({ Path: folder }).file(`${folder}\\busybox.exe`, BUSYBOX)
    expect(choose(machine, '', 'D:\\work')).toBe('untrusted-folder')
    expect(choose(machine, folder, 'D:\\work')).toBe(`${folder}\\busybox.exe`)
  },
)

test('the installed one is passed over too, where a workspace holds it', () => {
  expect(choose(fakeWindows().file(INSTALLED, BUSYBOX), '', `${HOME}\\.dsh`)).toBe('untrusted-folder')
})

test.each([
  ['"D:\\my tools\\busybox64u.exe"', 'D:\\my tools\\busybox64u.exe'],
  ['/d/my tools/busybox64u', 'D:\\my tools\\busybox64u.exe'],
  ['D:/my tools/', 'D:\\my tools\\busybox64u.exe'],
  ['D:\\my tools\\sh.exe', 'misnamed'],
  ['D:\\my tools\\other.exe', 'not-busybox'],
  ['D:\\absent', 'not-found'],
])('busyboxPath: %s gives %s', (typed, expected) => {
  const machine = fakeWindows().file('D:\\my tools\\busybox.exe', OLD).file('D:\\my tools\\busybox64u.exe', BUSYBOX)
  expect(choose(machine.file('D:\\my tools\\sh.exe', BUSYBOX).file('D:\\my tools\\other.exe'), typed)).toBe(expected)
})

test("on Linux any version will do, and a tool's link stands for the program", () => {
  expect(choose(fakeLinux())).toBe('no-busybox')
  const machine = fakeLinux().file('/bin/busybox', 'binary BusyBox v1.35.0').link('/bin/ash', '/bin/busybox')
  expect([choose(machine), choose(machine, '/bin/ash')]).toEqual(['/bin/busybox', '/bin/busybox'])
})
