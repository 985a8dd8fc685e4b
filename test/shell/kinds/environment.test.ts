import { expect, test } from 'vitest'
import { SHELL_KINDS } from '../../../src/shell/kinds/kinds.ts'
import { Machine } from '../../../src/base/machine.ts'
import { fakeWindows, GIT, HOME } from '../../doubles/machine.ts'

function environmentOf(kind: 'git-bash' | 'msys2' | 'cygwin', root: string, windows = fakeWindows()) {
  const machine = new Machine('win32', windows.environment, windows.overrides.fileSystem, undefined)
  return SHELL_KINDS[kind].environment({ kind, path: '', root }, machine)
}

test("Git Bash gets what Git's launcher sets, and no folder twice", () => {
  const Path = `C:\\Windows\\System32;"c:/program files/git/USR/bin/";;${GIT}\\cmd;C:\\windows\\system32\\`
  expect(environmentOf('git-bash', GIT, fakeWindows({ Path }).installGit())).toEqual({
    PATH: `${GIT}\\mingw64\\bin;${GIT}\\usr\\bin;${HOME}\\bin;C:\\Windows\\System32;${GIT}\\cmd`,
    MSYSTEM: 'MINGW64',
    HOME,
    PLINK_PROTOCOL: 'ssh',
    TAR_OPTIONS: '--force-local',
  })
})

test.each([
  [undefined, 'CLANG64'],
  ['clangarm64', 'CLANGARM64'],
])('with MSYSTEM %s, MSYS2 takes a toolchain that is really installed', (MSYSTEM, expected) => {
  const windows = fakeWindows({ MSYSTEM }).folder('C:\\msys64\\ucrt64\\bin')
  for (const toolchain of ['clang64', 'clangarm64']) windows.file(`C:\\msys64\\${toolchain}\\bin\\cc.exe`)
  expect(environmentOf('msys2', 'C:\\msys64', windows).MSYSTEM).toBe(expected)
})

test("Cygwin's tools come before System32's", () => {
  expect(environmentOf('cygwin', 'C:\\cygwin64').PATH).toBe('C:\\cygwin64\\bin;C:\\Windows\\System32')
})

test('Git Bash takes the toolchain that has git, whatever MSYSTEM says', () => {
  const windows = fakeWindows({ MSYSTEM: 'MINGW64' })
  for (const file of ['mingw64\\bin\\left-over.dll', 'ucrt64\\bin\\git.exe']) windows.file(`${GIT}\\${file}`)
  expect(environmentOf('git-bash', GIT, windows).MSYSTEM).toBe('UCRT64')
})
