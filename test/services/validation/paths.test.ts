import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { BASH, fakeLinux, fakeWindows, GIT, GIT_BASH, HOME, WSL, ZSH } from '../../doubles/machine.ts'
import { SEEDED, servicesOn } from '../discovery/services.ts'

const gitBash = { ok: true, shell: { kind: 'git-bash', path: GIT_BASH, root: GIT } }
const refusal = (code: string) => ({
  ok: false,
  reason: { code, en: expect.any(String), zh: expect.stringMatching(/\p{Script=Han}/u) },
})

describe('a pasted path on Windows', () => {
  const machine = fakeWindows().installGit().installMsys2().installCygwin().installWsl()
  const { validation } = servicesOn(machine)

  test.each([
    GIT_BASH,
    `${GIT}\\bin\\bash.exe`,
    `${GIT}\\bin\\sh.exe`,
    `${GIT}\\usr\\bin\\sh.exe`,
    `${GIT}\\git-bash.exe`,
    `${GIT}\\cmd\\git.exe`,
    `${GIT}\\mingw64\\bin\\git.exe`,
    `${GIT}\\`,
    `${GIT}\\bin`,
    `${GIT}\\usr\\bin`,
    `${GIT}\\bin\\bash`,
    `  "${GIT}\\bin\\bash.exe"\r\n`,
    `“${GIT}”`,
    `& '${GIT}\\bin\\bash.exe'`,
    `"${GIT}\\git-bash.exe" --cd-to-home`,
    `\u202A${GIT_BASH}`,
    'C：\\Program Files\\Git',
    'Ｃ：＼Program Files＼Git',
    `${GIT}\\bin\\bash.exe --login -i`,
    `${GIT}\\bin;`,
    `"${GIT}\\bin";`,
    `\\\\?\\${GIT_BASH}`,
    'c:/program files/git/BIN/BASH.EXE',
    'C:\\\\Program Files\\\\Git\\\\bin\\\\bash.exe',
    '/c/Program Files/Git/bin/bash',
    '/c/Program\\ Files/Git',
    '/cygdrive/c/Program Files/Git',
    '%programfiles%\\Git\\bin\\bash.exe',
    '$env:ProgramFiles\\Git',
    '${env:ProgramFiles}/Git',
    '~/../../Program Files/Git',
    'file:///C:/Program%20Files/Git/bin/bash.exe',
  ])('%j means the real bash', (text) => {
    expect(validation.checkPath(text)).toEqual(gitBash)
  })

  test.each([
    ['C:\\msys64\\msys2.exe', 'msys2', 'C:\\msys64\\usr\\bin\\bash.exe', 'C:\\msys64'],
    ['C:\\cygwin64\\Cygwin.bat', 'cygwin', 'C:\\cygwin64\\bin\\bash.exe', 'C:\\cygwin64'],
    ['C:\\cygwin64\\bin', 'cygwin', 'C:\\cygwin64\\bin\\bash.exe', 'C:\\cygwin64'],
  ])('%s is %s', (text, kind, path, root) => {
    expect(validation.checkPath(text)).toEqual({ ok: true, shell: { kind, path, root } })
  })

  test.each([
    ['""', 'empty-path'],
    ['bash', 'relative-path'],
    ['/usr/bin/bash', 'relative-path'],
    ['C:bash.exe', 'relative-path'],
    ['%UNSET%\\bash.exe', 'relative-path'],
    ['C:\\Git\bin\bash.exe', 'control-character'],
    ['C:\\'.padEnd(5000, 'a'), 'path-too-long'],
    ['D:\\Git\\bin\\bash.exe', 'not-found'],
    [`${GIT}\\bin\\bsh.exe`, 'not-found'],
    ['C:\\Users', 'no-shell-in-folder'],
    ['C:\\Windows\\System32\\cmd.exe', 'not-bash'],
    [`${GIT}\\usr\\bin\\msys-2.0.dll`, 'not-bash'],
    ['c:/windows/system32/BASH', 'wsl-launcher'],
    ['C:\\Windows\\Sysnative\\bash.exe', 'wsl-launcher'],
    ['%LOCALAPPDATA%\\Microsoft\\WindowsApps\\bash.exe', 'wsl-launcher'],
    [WSL, 'wsl-launcher'],
  ])('%j is refused as %s', (text, code) => {
    expect(validation.checkPath(text)).toEqual(refusal(code))
  })

  test('any mix of spellings finds the same bash, wherever it is installed', async () => {
    const name = fc
      .stringMatching(/^[a-z中文é(][a-z0-9 中文é()[\]&,.+-]{0,8}[a-z0-9中)]$/)
      .filter((each) => !/^(cmd|bin|usr)$/.test(each))
    const choices = fc.record({
      names: fc.array(name, { minLength: 1, maxLength: 3 }),
      file: fc.constantFrom('', '\\', '\\bin\\bash.exe', '\\usr\\bin\\bash.exe', '\\git-bash.exe', '\\cmd'),
      form: fc.constantFrom('backslash', 'slash', 'msys', 'variable'),
      isUpper: fc.boolean(),
      quote: fc.constantFrom('', '"', "'"),
      space: fc.constantFrom('', ' ', '\t', '\r\n'),
    })
    await fc.assert(
      fc.property(choices, ({ names, file, form, isUpper, quote, space }) => {
        const root = ['D:', ...names].join('\\')
        const slashes = `${root}${file}`.replaceAll('\\', '/')
        const spelled = {
          backslash: root + file,
          slash: slashes,
          msys: `/d${slashes.slice(2)}`,
          variable: `%Tools%${file}`,
        }[form]
        const text = `${space}${quote}${isUpper ? spelled.toUpperCase() : spelled}${quote}${space}`
        const check = servicesOn(fakeWindows({ Tools: root }).installGit(root)).validation.checkPath(text)
        expect(check).toEqual({ ok: true, shell: { kind: 'git-bash', path: `${root}\\usr\\bin\\bash.exe`, root } })
      }),
      SEEDED,
    )
  })

  test('no text throws or starts a program', async () => {
    const piece = fc.constantFrom('"', "'", '%', '$', '\\', '/', 'C:', '~', 'file://', '%E4', '\0', ' ', 'c', '?', '..')
    await fc.assert(
      fc.property(fc.array(fc.oneof(piece, fc.string())), (pieces) => {
        expect(validation.checkPath(pieces.join('')).ok).toBe(false)
      }),
      SEEDED,
    )
    expect(machine.runs).toEqual([])
  })
})

describe('what a file is', () => {
  test("R22: MinGit's sh.exe is used if it is GNU bash, and busybox is not", () => {
    const machine = fakeWindows().installMinGit('C:\\MinGit').installMinGit('C:\\Busy')
    const { validation } = servicesOn(machine.file('C:\\Busy\\usr\\bin\\sh.exe', 'BusyBox'))
    expect(validation.checkPath('C:\\MinGit')).toMatchObject({ shell: { path: 'C:\\MinGit\\usr\\bin\\sh.exe' } })
    expect(validation.checkPath('C:\\Busy\\cmd\\git.exe')).toEqual(refusal('git-without-bash'))
  })

  test('a shim or a link leads to its install, but never to WSL', () => {
    const machine = fakeWindows().installGit().installWsl()
    machine
      .file('C:\\shims\\bash.exe')
      .file('C:\\shims\\bash.shim', `\uFEFFpath = "${GIT}\\bin\\bash.exe"\r\nargs = -l\r\n`)
    machine.link('C:\\links\\bash.exe', GIT_BASH).link('C:\\links\\linux.exe', 'C:\\Windows\\System32\\bash.exe')
    const { validation } = servicesOn(machine)
    expect(validation.checkPath('C:\\shims\\bash.exe')).toEqual(gitBash)
    expect(validation.checkPath('C:\\links\\bash.exe')).toEqual(gitBash)
    expect(validation.checkPath('C:\\links\\linux.exe')).toEqual(refusal('wsl-launcher'))
  })

  test('a bash copied out of its install is refused', () => {
    const { validation } = servicesOn(fakeWindows().file(`${HOME}\\bash.exe`, BASH))
    expect(validation.checkPath('~\\bash.exe')).toEqual(refusal('no-runtime'))
  })

  test('a file is read once, and again when it changes', () => {
    const machine = fakeLinux().file('/usr/bin/bash', BASH)
    const { validation } = servicesOn(machine)
    const shell = { kind: 'bash', path: '/usr/bin/bash', root: '/' } as const
    expect([validation.recheck(shell).ok, validation.recheck(shell).ok]).toEqual([true, true])
    expect(machine.looks.filter((look) => look.startsWith('read'))).toHaveLength(1)
    machine.file('/usr/bin/bash', 'dash')
    expect(validation.recheck(shell)).toEqual(refusal('not-bash'))
  })

  test('on POSIX', () => {
    const machine = fakeLinux()
      .file('/home/me/my bin/bash', BASH)
      .file('/usr/bin/zsh', ZSH)
      .file('/opt/$HOME/bash', BASH)
    machine.file('/opt/plain', BASH, { isExecutable: false }).link('/bin/sh', '/home/me/my bin/bash')
    const { validation } = servicesOn(machine)
    for (const text of ['~/my\\ bin/bash', '"$HOME/my bin"', '/bin/sh']) {
      expect(validation.checkPath(text)).toEqual({
        ok: true,
        shell: { kind: 'bash', path: '/home/me/my bin/bash', root: '/' },
      })
    }
    expect(validation.checkPath('/opt/$HOME/bash').ok).toBe(true)
    expect(validation.checkPath('/usr', 'zsh')).toMatchObject({ shell: { kind: 'zsh', path: '/usr/bin/zsh' } })
    expect(validation.checkPath('/usr/bin/zsh')).toEqual(refusal('not-bash'))
    expect(validation.checkPath('/opt/plain')).toEqual(refusal('not-executable'))
  })

  test.runIf(process.platform !== 'win32')('on this disk: bash is bash, and Node and a pipe are not', () => {
    const folder = mkdtempSync(join(tmpdir(), 'validation-'))
    onTestFinished(() => rmSync(folder, { recursive: true }))
    execFileSync('mkfifo', [join(folder, 'pipe')])
    const { validation } = servicesOn({ overrides: {} })
    expect(validation.checkPath('/bin/bash').ok).toBe(true)
    expect(validation.checkPath(process.execPath)).toEqual(refusal('not-bash'))
    expect(validation.checkPath(join(folder, 'pipe'))).toEqual(refusal('not-bash'))
  })
})

describe('a recorded shell', () => {
  const { validation } = servicesOn(fakeWindows().installGit().installWsl())

  test('is refused if its path now leads to another', () => {
    expect(validation.recheck({ kind: 'cygwin', path: GIT_BASH, root: GIT })).toEqual(refusal('shell-changed'))
    expect(validation.recheck({ kind: 'wsl', path: 'C:\\work\\wsl.exe', root: '' })).toEqual(refusal('shell-changed'))
  })

  test('cannot pass an option off as a distribution', () => {
    expect(validation.recheck({ kind: 'wsl', path: WSL, root: '', distribution: '--shutdown' })).toEqual(
      refusal('bad-distribution'),
    )
  })
})
