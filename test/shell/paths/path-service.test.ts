import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { BASH, fakeLinux, fakeWindows, GIT, GIT_BASH, HOME, TEMP, WSL } from '../../doubles/machine.ts'
import { SEEDED, servicesOn } from '../../services/discovery/services.ts'

const SHELLS = {
  git: { kind: 'git-bash', path: GIT_BASH, root: GIT },
  msys2: { kind: 'msys2', path: 'C:\\msys64\\usr\\bin\\bash.exe', root: 'C:\\msys64' },
  cygwin: { kind: 'cygwin', path: 'C:\\cygwin64\\bin\\bash.exe', root: 'C:\\cygwin64' },
  wsl: { kind: 'wsl', path: WSL, root: '' },
} as const
const everything = (environment = {}) =>
  fakeWindows(environment).installGit().installMsys2().installCygwin().installWsl()

describe('the file that a shell means', () => {
  const { paths } = servicesOn(everything())

  test.each([
    ['git', '/d/proj/a.txt', 'D:\\proj\\a.txt'],
    ['git', '/D', 'D:\\'],
    ['git', '/c/a/../../d//b/', 'D:\\b\\'],
    ['git', '/c/a\\b', 'C:\\a\\b'],
    ['git', '/cygdrive/c/x', 'C:\\x'],
    ['git', '/proc/cygdrive/c/x', 'C:\\x'],
    ['git', '/tmp', TEMP],
    ['git', '/tmp/n.txt', `${TEMP}\\n.txt`],
    ['git', '/tmpfile', `${GIT}\\tmpfile`],
    ['git', '/tmp/12:30.log', `${TEMP}\\12\uF03A30.log`],
    ['git', '~', HOME],
    ['git', '~/.bashrc', `${HOME}\\.bashrc`],
    ['git', '/', GIT],
    ['git', '/../etc/fstab', `${GIT}\\etc\\fstab`],
    ['git', '/bin/sh', `${GIT}\\usr\\bin\\sh`],
    ['git', '//server/share/x', '\\\\server\\share\\x'],
    ['msys2', '/tmp/x', 'C:\\msys64\\tmp\\x'],
    ['msys2', '~/x', 'C:\\msys64\\home\\me\\x'],
    ['cygwin', '/cygdrive/d/x', 'D:\\x'],
    ['cygwin', '/d/x', 'C:\\cygwin64\\d\\x'],
    ['cygwin', '/usr/bin/ls', 'C:\\cygwin64\\bin\\ls'],
    ['wsl', '/mnt/c/x', 'C:\\x'],
    ['wsl', '/mnt/wsl/x', '\\\\wsl.localhost\\Ubuntu\\mnt\\wsl\\x'],
    ['wsl', '/tmp/x', '\\\\wsl.localhost\\Ubuntu\\tmp\\x'],
    ['wsl', '~/x', '\\\\wsl.localhost\\Ubuntu\\home\\me\\x'],
  ])('%s: %s is %s', async (shell, path, expected) => {
    expect(await paths.toHost(SHELLS[shell], path)).toBe(expected)
  })

  test.each([
    'C:\\x',
    'c:/x/../y',
    '\\\\server\\share',
    '\\\\?\\C:\\x',
    '\\x',
    'src/a.ts',
    './~/x',
    '~$draft.docx',
    '',
  ])('%j is left alone', async (path) => {
    for (const shell of Object.values(SHELLS)) expect(await paths.toHost(shell, path)).toBe(path)
  })

  test('a path that has no file on Windows is refused', async () => {
    await expect(paths.toHost(SHELLS.git, '/dev/null')).rejects.toThrow('/dev/null exists only inside bash')
    await expect(paths.toShell(SHELLS.wsl, '\\\\server\\share\\x')).rejects.toThrow('WSL cannot reach it')
    await expect(paths.toShell(SHELLS.wsl, '\\\\wsl$\\Debian\\x')).rejects.toThrow('WSL cannot reach it')
  })

  test.each([
    ['git', 'D:/a b/中文', '/d/a b/中文'],
    ['git', 'C:\\', '/c'],
    ['git', '\\\\?\\C:\\x', '/c/x'],
    ['git', '\\\\?\\UNC\\server\\share\\x', '//server/share/x'],
    ['git', 'c:\\program files\\git\\etc', '/etc'],
    ['git', `${GIT}\\tmp\\x`, '/c/Program Files/Git/tmp/x'],
    ['git', `${GIT}\\bin\\bash.exe`, '/c/Program Files/Git/bin/bash.exe'],
    ['git', `${GIT}Hub`, '/c/Program Files/GitHub'],
    ['cygwin', 'D:\\x', '/cygdrive/d/x'],
    ['cygwin', 'C:\\cygwin64\\home\\me', '/home/me'],
    ['wsl', 'D:\\x', '/mnt/d/x'],
    ['wsl', '\\\\wsl$\\ubuntu\\home\\me', '/home/me'],
    ['wsl', '\\\\wsl.localhost\\Ubuntu', '/'],
  ])('%s spells %s as %s', async (shell, path, expected) => {
    expect(await paths.toShell(SHELLS[shell], path)).toBe(expected)
  })

  test('any Windows path comes back from any shell unchanged, and a result is never translated again', async () => {
    const name = fc.oneof(
      fc.constantFrom('c', 'tmp', 'bin', 'usr', 'dev', 'proc', 'cygdrive', '~'),
      fc.stringMatching(/^[a-zA-Z0-9中İé$'()[\]%\uF03A-][a-z 中.]{0,5}[a-z]$/),
    )
    const top = fc.constantFrom('C:', 'D:', GIT, TEMP, 'C:\\msys64', 'C:\\cygwin64')
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...Object.values(SHELLS)),
        top,
        fc.array(name, { minLength: 1, maxLength: 4 }),
        async (shell, folder, names) => {
          const path = [folder, ...names].join('\\')
          const spelled = await paths.toShell(shell, path)
          expect(spelled).toMatch(/^\/[^\\]*$/)
          expect(await paths.toHost(shell, spelled)).toBe(path)
          expect(await paths.toHost(shell, path)).toBe(path)
        },
      ),
      { ...SEEDED, numRuns: 1500 },
    )
  })
})

describe('where the answer comes from', () => {
  test("fstab's mounts and drive prefix count, and the user's own file wins", async () => {
    const machine = everything().file(
      `${GIT}\\etc\\fstab`,
      '# D:/no /no\r\nnone /mnt cygdrive binary 0 0\r\nD:/My\\040Data /data ntfs binary\r\nE:/old /data/deep ntfs\r\n',
    )
    const { paths } = servicesOn(machine.file(`${GIT}\\etc\\fstab.d\\me`, 'E: /data/deep/ ntfs binary'))
    const toHost = (path: string) => paths.toHost(SHELLS.git, path)
    expect(await Promise.all(['/mnt/c/x', '/data/x', '/data/deep/x', '/no', '/tmp'].map(toHost))).toEqual([
      'C:\\x',
      'D:\\My Data\\x',
      'E:\\x',
      `${GIT}\\no`,
      `${GIT}\\tmp`,
    ])
    expect(await paths.toShell(SHELLS.git, 'D:\\My Data\\x')).toBe('/data/x')
  })

  test.each(['D:\\home', '/d/home/'])('HOME=%s is followed', async (home) => {
    expect(await servicesOn(everything({ HOME: home })).paths.toHost(SHELLS.git, '~/x')).toBe('D:\\home\\x')
  })

  test('the shell is asked once, and only for what files cannot tell', async () => {
    const machine = everything({ TMP: 'D:\\not-what-bash-mounted' })
    const { paths } = servicesOn(machine)
    await Promise.all([
      paths.toHost(SHELLS.git, '/c/x'),
      paths.toHost(SHELLS.git, '~/x'),
      paths.toShell(SHELLS.git, TEMP),
    ])
    expect(machine.runs).toEqual([])
    expect(await Promise.all(['/tmp/a', '/tmp/b'].map((path) => paths.toHost(SHELLS.git, path)))).toEqual([
      `${TEMP}\\a`,
      `${TEMP}\\b`,
    ])
    expect(machine.runs).toHaveLength(1)
  })

  test('a shell that does not answer is named, and asked again later', async () => {
    const machine = everything().program(SHELLS.msys2.path, () => ({ exitCode: 1, stderr: 'fork failed' }), BASH)
    const { paths, clock } = servicesOn(machine)
    await expect(paths.toHost(SHELLS.msys2, '~/x')).rejects.toThrow('fork failed')
    machine.installMsys2()
    clock.time += 30_000
    expect(await paths.toHost(SHELLS.msys2, '~/x')).toBe('C:\\msys64\\home\\me\\x')
  })

  test('WSL may keep its drives elsewhere', async () => {
    const { paths } = servicesOn(fakeWindows().installWsl(['Ubuntu'], '/'))
    expect([await paths.toHost(SHELLS.wsl, '/d/x'), await paths.toShell(SHELLS.wsl, 'D:\\x')]).toEqual([
      'D:\\x',
      '/d/x',
    ])
  })

  test('a native shell spells paths as its system does', async () => {
    const { paths } = servicesOn(fakeLinux())
    const shell = { kind: 'bash', path: '/bin/bash', root: '/' } as const
    expect([await paths.toHost(shell, '/c/x'), await paths.toShell(shell, '/c/x')]).toEqual(['/c/x', '/c/x'])
  })
})
