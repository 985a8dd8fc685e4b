import { afterEach, describe, expect, test, vi } from 'vitest'
import {
  BASH,
  fakeLinux,
  fakeWindows,
  GIT,
  GIT_BASH,
  HOME,
  TEMP,
  WSL,
  ZSH,
  type FakeMachine,
} from '../../doubles/machine.ts'
import { servicesOn } from './services.ts'

const AUTO = { dialect: 'auto', bashPath: '', wslDistribution: '' } as const
const bashIn = (root: string) => `${root}\\usr\\bin\\bash.exe`
const listed = async (machine: FakeMachine) =>
  (await servicesOn(machine).discovery.list()).map(({ source, root }) => `${source} ${root}`)
const started = (machine: FakeMachine) => machine.runs.map(([program]) => program)

afterEach(() => vi.restoreAllMocks())

describe('on Windows', () => {
  test('every source is listed, in order, and each install once', async () => {
    const machine = fakeWindows({
      DSH_GIT_BASH: 'E:\\Named',
      Path: 'F:\\cyg\\bin;"D:\\Portable Git\\cmd";D:\\Portable Git\\mingw64\\bin',
    })
    for (const root of ['E:\\Named', 'D:\\Portable Git', 'D:\\Registered', GIT, `${HOME}\\scoop\\apps\\git\\current`])
      machine.installGit(root)
    const desktop = `${HOME}\\AppData\\Local\\GitHubDesktop\\app-3.4.1\\resources\\app\\git`
    machine.installMsys2().installCygwin().installCygwin('F:\\cyg').installMinGit(desktop)
    machine.registry['HKCU\\SOFTWARE\\GitForWindows'] = { InstallPath: 'D:\\Registered' }
    machine.registry['HKLM\\SOFTWARE\\GitForWindows'] = { InstallPath: 'd:\\portable git\\' }
    expect(await listed(machine)).toEqual([
      'DSH_GIT_BASH E:\\Named',
      'git D:\\Portable Git',
      'registry D:\\Registered',
      `known-folder ${GIT}`,
      `scoop ${HOME}\\scoop\\apps\\git\\current`,
      'msys2 C:\\msys64',
      'cygwin C:\\cygwin64',
      'PATH F:\\cyg',
      `github-desktop ${desktop}`,
    ])
    expect(started(machine)).toEqual([])
  })

  test("R20: WSL's stubs ahead on PATH are rejected, and never started", async () => {
    const apps = `${HOME}\\AppData\\Local\\Microsoft\\WindowsApps`
    const machine = fakeWindows({ Path: `C:\\Windows\\System32;${apps};${GIT}\\cmd` })
      .installGit()
      .installWsl()
      .file(`${apps}\\bash.exe`)
    const { discovery } = servicesOn(machine)
    expect(discovery.choose(AUTO)).toMatchObject({ shell: { path: GIT_BASH } })
    expect((await discovery.report()).rejected.map(({ reason }) => reason.code)).toEqual([
      'wsl-launcher',
      'wsl-launcher',
    ])
    expect(started(machine)).toEqual([])
  })

  test("R21: Scoop's shim is read, and the path outlives an upgrade", async () => {
    const machine = fakeWindows({ Path: 'D:\\s\\shims' })
      .installGit('D:\\s\\apps\\git\\2.50')
      .link('D:\\s\\apps\\git\\current', 'D:\\s\\apps\\git\\2.50')
    machine
      .file('D:\\s\\shims\\git.exe')
      .file('D:\\s\\shims\\git.shim', 'path = "D:\\s\\apps\\git\\current\\bin\\..\\cmd\\git.exe"')
    expect(servicesOn(machine).discovery.choose(AUTO)).toMatchObject({
      shell: { path: bashIn('D:\\s\\apps\\git\\current') },
    })
    expect(machine.runs).toEqual([])
  })

  test('a git that the files do not explain is asked, and the answer is announced', async () => {
    const machine = fakeWindows({ Path: 'C:\\shims' }).installGit('D:\\工具\\Git')
    machine.program('C:\\shims\\git.exe', () => ({ stdout: 'D:/工具/Git/mingw64/libexec/git-core\n' }))
    const { discovery } = servicesOn(machine)
    const changed = vi.fn()
    discovery.changed.subscribe(changed)
    expect(discovery.choose(AUTO).ok).toBe(false)
    await discovery.refresh()
    expect(discovery.choose(AUTO)).toMatchObject({ shell: { root: 'D:\\工具\\Git' } })
    await discovery.refresh()
    expect(changed).toHaveBeenCalledTimes(1)
  })

  test.each([
    [936, 'D:\\软件\\Git'],
    [932, 'D:\\ソフト\\Git'],
    [866, 'D:\\Программы\\Git'],
    [65001, 'D:\\软件 é\\Git'],
  ])('the registry is read in code page %i', async (codePage, root) => {
    const machine = fakeWindows().installGit(root)
    machine.codePage = codePage
    machine.registry['HKLM\\SOFTWARE\\WOW6432Node\\GitForWindows'] = { CurrentVersion: '2.50', InstallPath: root }
    expect(await listed(machine)).toEqual([`registry ${root}`])
  })

  test('a stale registry value is rejected with its reason', async () => {
    const machine = fakeWindows()
    machine.registry['HKLM\\SOFTWARE\\GitForWindows'] = { InstallPath: 'D:\\Gone' }
    expect(await servicesOn(machine).discovery.report()).toMatchObject({
      candidates: [],
      rejected: [{ path: 'D:\\Gone', source: 'registry', reason: { code: 'not-found' } }],
    })
  })

  test('relative and network entries of PATH are never looked at', async () => {
    const machine = fakeWindows({ Path: '.;tools\\cmd;\\Git\\cmd;C:cmd;;\\\\server\\share\\Git\\cmd' })
    await listed(machine)
    expect(machine.looks.filter((look) => /(git|bash)\.exe$/.test(look))).toEqual([])
  })

  test('with nothing found, the reason says what to install', () => {
    expect(servicesOn(fakeWindows().installWsl()).discovery.choose(AUTO)).toMatchObject({
      reason: { code: 'no-bash', en: expect.stringContaining('Git for Windows'), zh: expect.stringContaining('安装') },
    })
  })
})

describe('a path that the user set', () => {
  const machine = () => fakeWindows({ DSH_GIT_BASH: '"C:\\msys64"' }).installGit().installMsys2().installCygwin()

  test('bashPath wins over DSH_GIT_BASH, which wins over discovery', () => {
    const { discovery } = servicesOn(machine())
    expect(discovery.choose(AUTO)).toMatchObject({ shell: { kind: 'msys2' } })
    expect(discovery.choose({ ...AUTO, bashPath: 'C:\\cygwin64' })).toMatchObject({ shell: { kind: 'cygwin' } })
  })

  test('never falls back when it is wrong', () => {
    const { discovery } = servicesOn(machine().remove('C:\\msys64'))
    expect(discovery.choose(AUTO)).toMatchObject({
      reason: { en: expect.stringMatching(/^DSH_GIT_BASH .*C:\\msys64 does not exist/) },
    })
    expect(discovery.choose({ ...AUTO, bashPath: 'D:\\x' })).toMatchObject({
      reason: { en: expect.stringMatching(/^bashPath /) },
    })
  })

  test('is trusted anywhere', () => {
    const { discovery } = servicesOn(fakeWindows().installGit(`${TEMP}\\Git`))
    expect(discovery.choose({ ...AUTO, bashPath: '%TEMP%\\Git' }, TEMP).ok).toBe(true)
  })
})

describe('folders that a command can write to', () => {
  test.each([
    `${TEMP}\\Git`,
    'C:\\Windows\\Temp\\Git',
    'D:\\other\\node_modules\\git',
    'D:\\WORK\\Git',
    'D:\\cwd\\Git',
  ])('%s is passed over', (root) => {
    vi.spyOn(process, 'cwd').mockReturnValue('D:\\cwd')
    const { discovery } = servicesOn(
      fakeWindows({ Path: `${root}\\cmd` })
        .installGit(root)
        .installGit(),
    )
    expect(discovery.choose(AUTO, 'd:/work/')).toMatchObject({ shell: { path: GIT_BASH } })
  })

  test.each([HOME, 'C:\\Users', 'C:\\', `${HOME}\\App`])(
    'a workspace of %s does not rule out a per-user install',
    (workspace) => {
      const { discovery } = servicesOn(fakeWindows().installGit(`${HOME}\\AppData\\Local\\Programs\\Git`))
      expect(discovery.choose(AUTO, workspace).ok).toBe(true)
    },
  )

  test('a git there is never started, even through a link', async () => {
    const machine = fakeWindows({ Path: 'D:\\p\\node_modules\\.bin;C:\\links' })
    machine
      .file('D:\\p\\node_modules\\.bin\\git.exe')
      .file(`${TEMP}\\git.exe`)
      .link('C:\\links\\git.exe', `${TEMP}\\git.exe`)
    expect(await listed(machine)).toEqual([])
    expect(started(machine)).toEqual([])
  })

  test('a link counts both where it is and where it leads', async () => {
    const machine = fakeLinux({ PATH: '/real/project/bin:/opt/bin:/usr/bin' })
      .file('/usr/bin/bash', BASH)
      .file('/tmp/bash', BASH)
    machine
      .link('/real/project/bin/bash', '/usr/bin/bash')
      .link('/opt/bin/bash', '/tmp/bash')
      .link('/project', '/real/project')
    expect(servicesOn(machine).discovery.choose(AUTO, '/project')).toMatchObject({ shell: { path: '/usr/bin/bash' } })
  })

  test('when that is the only bash, the reason says how to trust it', () => {
    const { discovery } = servicesOn(fakeWindows().installGit())
    expect(discovery.choose(AUTO, GIT)).toMatchObject({
      reason: { code: 'untrusted-folder', en: expect.stringContaining('bashPath') },
    })
  })
})

describe('as the machine changes', () => {
  test('a warm choice reads no file and walks no PATH, yet sees an uninstall', () => {
    const machine = fakeWindows({ Path: 'C:\\a;C:\\b' }).installGit().installMsys2()
    const { discovery } = servicesOn(machine)
    discovery.choose(AUTO)
    machine.looks.length = 0
    discovery.choose(AUTO)
    expect(machine.looks.filter((look) => look.startsWith('read') || !look.includes(GIT))).toEqual([])
    machine.remove(GIT)
    expect(discovery.choose(AUTO)).toMatchObject({ shell: { kind: 'msys2' } })
  })

  test('a bash installed later is found without a refresh, and a listener that throws is only logged', async () => {
    const machine = fakeWindows()
    const { discovery, clock, warnings } = servicesOn(machine)
    discovery.changed.subscribe(() => {
      throw new Error('heard')
    })
    expect(discovery.choose(AUTO).ok).toBe(false)
    machine.installGit()
    clock.time += 5000
    expect(discovery.choose(AUTO).ok).toBe(true)
    await expect.poll(() => warnings).toEqual([expect.stringContaining('heard')])
  })
})

describe('other shells', () => {
  const wsl = (wslDistribution = '') => ({ ...AUTO, dialect: 'wsl', wslDistribution }) as const

  test('zsh is found on PATH, and bash never stands in for it', () => {
    const machine = fakeLinux({ PATH: 'bin:/opt/bin', DSH_GIT_BASH: '/bin/bash' }).file('/bin/bash', BASH)
    expect(servicesOn(machine).discovery.choose({ ...AUTO, dialect: 'zsh' })).toMatchObject({
      reason: { code: 'no-zsh' },
    })
    machine.file('/opt/bin/zsh', ZSH)
    expect(servicesOn(machine).discovery.choose({ ...AUTO, dialect: 'zsh' })).toEqual({
      ok: true,
      shell: { kind: 'zsh', path: '/opt/bin/zsh', root: '/' },
    })
  })

  test('a distribution is checked once the list is known', async () => {
    const { discovery } = servicesOn(
      fakeWindows().installWsl(['Ubuntu-24.04', 'docker-desktop', 'docker-desktop-data', '统信']),
    )
    expect(discovery.choose(wsl('Arch')).ok).toBe(true)
    expect(await discovery.wslDistributions()).toEqual(['Ubuntu-24.04', '统信'])
    expect(discovery.choose(wsl('Arch'))).toMatchObject({
      reason: { en: expect.stringContaining('Ubuntu-24.04, 统信') },
    })
    expect(discovery.choose(wsl('ubuntu-24.04'))).toMatchObject({ shell: { distribution: 'Ubuntu-24.04' } })
    expect(discovery.choose(wsl())).toEqual({ ok: true, shell: { kind: 'wsl', path: WSL, root: '' } })
  })

  test.each([
    ['no wsl.exe', fakeWindows(), 'no-wsl'],
    ['no distribution', fakeWindows().installWsl([]), 'no-distribution'],
    ["only Docker's", fakeWindows().installWsl(['docker-desktop']), 'no-distribution'],
  ])('WSL with %s is refused', async (_name, machine, code) => {
    const { discovery } = servicesOn(machine.installGit())
    await discovery.wslDistributions()
    expect(discovery.choose(wsl())).toMatchObject({ reason: { code } })
  })

  test('wsl.exe is not started for someone who wants bash', async () => {
    const machine = fakeWindows().installGit().installWsl()
    expect(await servicesOn(machine).discovery.refresh()).toHaveLength(1)
    expect(machine.runs.flat()).not.toContain(WSL)
  })
})
