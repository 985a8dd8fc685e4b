import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { BASH, fakeWindows, GIT_BASH } from '../../doubles/machine.ts'
import { Machine } from '../../../src/base/machine.ts'
import { silencedHooks } from '../../../src/diagnostics/doctor/hook-check.ts'
import { readSettings } from '../../../src/settings/read-settings.ts'
import { systemFileSystem } from '../../../src/base/file-system.ts'
import { servicesOn } from '../../services/discovery/services.ts'
import { run } from './run.ts'

const US = 'dsh-shell-switch'
let home: string
let windows: ReturnType<typeof fakeWindows>

beforeEach(() => {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'doctor-')))
  windows = fakeWindows({ DSH_HOME: home, DSH_GIT_BASH_DIAG_FILE: undefined }).installGit()
  install({ [US]: 'shell-switch' })
})
afterEach(() => rmSync(home, { recursive: true }))

function write(path: string, content: string | object): string {
  mkdirSync(dirname(join(home, path)), { recursive: true })
  writeFileSync(join(home, path), typeof content === 'string' ? content : JSON.stringify(content))
  return join(home, path)
}

/** `rowIds` is by package. */
function install(rowIds: Record<string, string>, { bundles = Object.keys(rowIds), spec = '0.1.0' } = {}) {
  const dependencies = Object.fromEntries(Object.keys(rowIds).map((name) => [name, spec]))
  write('profiles/web/package.json', {
    dependencies,
    dsh: { profile: { bundles: ['@deepseek-ai/dsh-base', ...bundles] } },
  })
  for (const [name, id] of Object.entries(rowIds)) {
    write(`profiles/web/node_modules/${name}/package.json`, { dsh: { bundle: { patch: './cordis.patch.yml' } } })
    write(
      `profiles/web/node_modules/${name}/cordis.patch.yml`,
      `- insert:\n  - id: ${id}\n    name: '${name}'\n    disabled: !!js process.platform !== 'win32'\n`,
    )
  }
}

/** The fake Windows, with DSH's home on the real disk. */
function machine() {
  const fake = windows.overrides.fileSystem
  const methods = Object.keys(fake).map((name) => [
    name,
    (path: string) => (path.startsWith(home) ? systemFileSystem : fake)[name](path),
  ])
  return { overrides: { ...windows.overrides, fileSystem: Object.fromEntries(methods) } }
}

async function troubles(...args: string[]) {
  const { exitCode, stdout } = await run(['doctor', '--json', ...args], machine())
  const { ok, checks } = JSON.parse(stdout)
  expect([ok, exitCode]).toEqual(checks.some(({ status }) => status === 'fail') ? [false, 1] : [true, 0])
  return checks.filter(({ status }) => status === 'fail' || status === 'warn')
}

const failure = (id: string, message: string, fix = '') => ({
  id,
  status: 'fail',
  message: expect.stringContaining(message),
  fix: expect.stringContaining(fix),
})

describe('the install', () => {
  test('a good one passes, and doctor writes nothing', async () => {
    write('settings.yaml', 'shell-switch:\n  colour: red\n')
    const before = readdirSync(home, { recursive: true })
    const { exitCode, stdout } = await run(['doctor', '--profile', 'WEB'], machine())
    expect(stdout).toContain(`ok    Git Bash 5.2.37(1)-release (${GIT_BASH}) answered`)
    expect(stdout).toMatch(/warn {2}"colour" is not a setting.*cp437.*diagnostics\.log/s)
    expect([exitCode, readdirSync(home, { recursive: true })]).toEqual([0, before])
  })

  test('a profile that does not exist', async () => {
    expect(await troubles('--profile', 'wbe')).toEqual([failure('install', 'no profile "wbe"', 'one of: web')])
  })

  test('a profile without the plugin', async () => {
    write('profiles/my headless/package.json', {})
    expect(await troubles('--profile', 'my headless')).toEqual([
      failure('install', 'not installed', `--profile "my headless" add ./${US}-`),
    ])
    expect(await troubles()).toEqual([])
  })

  test("Desktop's profile, which no command is sure to reach", async () => {
    const rival = '@hwfee/dsh-git-bash'
    write('profiles/desktop/package.json', { dsh: { profile: { bundles: [rival] } } })
    const fixes = (await troubles('--profile', 'desktop')).map(({ fix }) => fix).join('\n')
    expect(fixes).toMatch(/Plugins → Add plugin, give the full path of dsh-shell-switch-[\d.]+\.tgz/)
    expect(fixes).toContain(join(home, 'profiles', 'desktop', 'cordis.patch.yml'))
    expect(fixes).toContain(`Plugins → ${rival} → Uninstall`)
    expect(fixes).not.toContain('dsh plugin')
  })

  test('not among the bundles', async () => {
    install({ [US]: 'shell-switch' }, { bundles: [] })
    expect(await troubles()).toEqual([failure('install', 'not among the bundles', 'dsh.profile.bundles')])
  })

  test('disabled by a patch', async () => {
    write('cordis.patch.yml', '- id: shell-switch\n  disabled: true\n')
    expect(await troubles()).toEqual([failure('install', 'disabled')])
  })

  test('a broken file is named, and not quoted', async () => {
    write('settings.yaml', 'key: sk-private: [\n')
    const found = await troubles()
    expect(found).toEqual([failure('config-file', 'settings.yaml cannot be read')])
    expect(JSON.stringify(found)).not.toContain('sk-private')
  })

  test('a link is fine while it is wanted, and a failure once it is left over', async () => {
    const link = join(home, 'profiles', 'web', 'node_modules', US)
    rmSync(link, { recursive: true })
    symlinkSync(dirname(write('checkout/package.json', {})), link, 'junction')
    install({ [US]: 'shell-switch' }, { spec: 'link:../../checkout' })
    expect(await troubles()).toEqual([])
    install({ [US]: 'shell-switch' })
    expect(await troubles()).toEqual([failure('link', 'checkout', 'rmdir')])
    rmSync(join(home, 'checkout'), { recursive: true })
    expect(await troubles()).toEqual([
      failure('install', 'not installed'),
      failure('link', 'a folder that is gone', link),
    ])
  })
})

describe('the shell', () => {
  test("the settings page overrides the home's patch, which overrides the profile's", async () => {
    write('profiles/web/cordis.patch.yml', "\uFEFF- id: shell-switch\r\n  config: { bashPath: 'D:\\one' }\r\n")
    expect(await troubles()).toEqual([failure('shell', 'D:\\one does not exist')])
    write('cordis.patch.yml', '- id: shell-switch\n  config: { dialect: wsl }\n')
    expect(await troubles()).toEqual([failure('shell', 'WSL is not installed')])
    write('settings.yaml', 'shell-switch: { dialect: zsh }\n')
    expect(await troubles()).toEqual([failure('settings', 'works only on macOS and Linux')])
  })

  test('one that exits in silence fails', async () => {
    windows.program(GIT_BASH, () => ({}), BASH)
    expect(await troubles()).toEqual([failure('shell', 'did not answer', 'Reinstall')])
  })

  test('a code page that cannot be read is a warning', async () => {
    windows.codePage = undefined
    expect(await troubles()).toMatchObject([{ id: 'code-page', status: 'warn' }])
  })

  test("the login profile's latest fault is shown as plain text", async () => {
    const entries = [
      { event: 'profile', message: 'older' },
      { event: 'profile', time: 'noon', message: 'line 3\n\u001B[2Jbad' },
      { event: 'decision' },
    ]
    write('shell-switch/diagnostics.log', `${entries.map((entry) => JSON.stringify(entry)).join('\n')}\n{"cut`)
    expect((await run(['doctor'], machine())).stdout).toContain('at noon: line 3 [2Jbad\n')
  })
})

describe('hooks', () => {
  function mountHooks(bridge: string, content: object): string {
    const file = write('hooks.json', content)
    write('profiles/web/cordis.patch.yml', [
      { insert: [{ name: `@deepseek-ai/${bridge}`, config: { configPath: file } }] },
    ])
    return file
  }

  test.each([
    ['dsh-hooks-claude-code', ['pwsh', 'Bash|pwsh', '^pw.*'], ['pwsh|bash', 'Bash', 'pws', '*', '', '.*sh', '(']],
    ['dsh-experimental-hooks-codex', ['pwsh', 'pws'], ['sh', 'pwsh|bash']],
  ])('%s: only those that match pwsh and not bash', async (bridge, silenced, others) => {
    const groups = [...silenced, ...others].map((matcher) => ({ matcher }))
    const file = mountHooks(bridge, { hooks: { PreToolUse: [...groups, {}], SessionStart: [{ matcher: 'pwsh|x' }] } })
    expect(await silencedHooks(servicesOn(machine()).container.resolve(Machine))).toEqual(
      silenced.map((matcher) => ({ file, matcher })),
    )
  })

  test('they fail doctor, unless PowerShell is kept', async () => {
    mountHooks('dsh-hooks-claude-code', { PostToolUse: [{ matcher: 'pwsh' }] })
    expect(await troubles()).toEqual([failure('hooks', 'hooks.json', '"pwsh|bash"')])
    write('settings.yaml', 'shell-switch: { dialect: pwsh }\n')
    expect(await troubles()).toEqual([])
  })

  test('a file that cannot be read is not taken for a clean one', async () => {
    rmSync(mountHooks('dsh-hooks-claude-code', {}))
    expect(await troubles()).toMatchObject([{ id: 'hooks', status: 'warn' }])
  })
})

describe('another shell plugin', () => {
  const deep = {
    environment: 'wsl',
    wslDistribution: 'Ubuntu',
    toolPreferences: [{ prefer: 'a', over: 'b' }],
    pluginLab: true,
  }

  test.each([
    [
      'dsh-tweaks-git-bash-terminal-tool',
      'settings.yaml',
      { 'terminal-tool': { dialect: 'bash', bashPath: 'D:\\Git\\bin\\bash.exe' } },
      'fail',
      { dialect: 'bash', bashPath: 'D:\\Git\\bin\\bash.exe' },
    ],
    [
      'dsh-tweaks-git-bash-terminal-tool',
      'cordis.patch.yml',
      [{ id: 'theirs', config: { dialect: 'pwsh', bashPath: '' } }],
      'warn',
      { dialect: 'pwsh' },
    ],
    ['@hwfee/dsh-git-bash', 'settings.yaml', {}, 'warn', { runShellTool: true }],
    [
      'dsh-deep-ptc-mode',
      'cordis.patch.yml',
      [{ id: 'theirs', config: deep }],
      'warn',
      {
        dialect: 'wsl',
        wslDistribution: 'Ubuntu',
        foregroundSeconds: 30,
        sleepGuard: true,
        deepMode: true,
        toolPreferences: deep.toolPreferences,
      },
    ],
  ])('%s with its settings in %s', async (name, file, content, status, config) => {
    install({ [US]: 'shell-switch', [name]: 'theirs' })
    write(file, content)
    expect(await troubles()).toMatchObject([{ id: 'rival', status, fix: expect.stringContaining(`remove ${name}`) }])
    const block = /^ {6}- id: .*\n(?: {8}.*\n)+/m.exec((await run(['doctor'], machine())).stdout)[0]
    expect(parse(block)).toEqual([{ id: 'shell-switch', config }])
    expect(readSettings(config, 'win32').problems).toEqual([])
  })
})
