import { describe, expect, test } from 'vitest'
import manifest from '../../../package.json' with { type: 'json' }
import { GIT_BASH, MSYS2_BASH, statusHost } from './status-host.ts'

describe.each(['0.1', '0.2'] as const)('the routes on DSH %s', (generation) => {
  test('status gives the forecast, the cleaned settings and their problems', async () => {
    const { ask } = await statusHost({ generation, config: { dialect: ' Git Bash ', foregroundSeconds: 2 } })
    const { value } = await ask('status')
    expect(value).toMatchObject({
      platform: 'win32',
      version: manifest.version,
      forecast: { placement: 'beside', reason: { code: 'needs-approval' }, shell: { path: GIT_BASH } },
      settings: { dialect: 'bash', prestart: true },
      problems: [{ key: 'foregroundSeconds', reason: { code: 'bad-setting' } }],
      silencedHooks: [],
      recent: [],
    })
  })

  test('status follows a saved setting', async () => {
    const { host, ask } = await statusHost({ generation })
    await host.settings.update('shell-switch', { dialect: 'wsl', wslDistribution: 'Arch' })
    expect((await ask('status')).value.forecast.reason.code).toBe('unknown-distribution')
  })

  test("a status that is polled leaves DSH's files closed, and keeps the hooks as last read", async () => {
    const { ask, addHook } = await statusHost({ generation })
    const warnings = async (request: object) => (await ask('status', request)).value.silencedHooks.length
    addHook('pwsh')
    expect([await warnings({ keepHooks: true }), await warnings({}), await warnings({ keepHooks: true })]).toEqual([
      0, 1, 1,
    ])
  })

  test('discover says what to install, and finds what was installed since', async () => {
    const { windows, ask } = await statusHost({ generation, bashes: [] })
    expect((await ask('discover')).value.reason.en).toContain('Install Git for Windows')
    windows.bashes = [MSYS2_BASH, GIT_BASH]
    expect((await ask('discover')).value.shells).toMatchObject([{ path: GIT_BASH }, { path: MSYS2_BASH }])
  })

  test('distributions includes one installed since', async () => {
    const { windows, ask } = await statusHost({ generation })
    windows.distributions.push('Arch')
    expect((await ask('distributions')).value).toEqual(['Ubuntu', 'Debian', 'Arch'])
  })

  test('check reads a path as people paste it, and starts nothing', async () => {
    const { windows, ask } = await statusHost({ generation })
    expect((await ask('check', { path: '"C:/Program Files/Git"' })).value.shell.path).toBe(GIT_BASH)
    expect((await ask('check', { path: 'C:\\nowhere' })).value.reason.code).toBe('not-found')
    expect(await ask('check', { path: 7 })).toMatchObject({ ok: false, error: { message: '"path" must be text' } })
    expect(windows.started).toEqual([])
  })

  test('the Test button starts the saved choice, whatever the request names', async () => {
    const { windows, ask } = await statusHost({ generation, config: { bashPath: MSYS2_BASH } })
    const { value } = await ask('test', { path: GIT_BASH })
    expect(value).toMatchObject({ ok: true, version: '5.2.37(1)-release', shell: { path: MSYS2_BASH } })
    expect(windows.started).toEqual([MSYS2_BASH])
  })

  test('the Test button does not start a program that failed validation', async () => {
    const { windows, ask } = await statusHost({
      generation,
      config: { bashPath: 'C:\\msys64\\usr\\bin\\msys-2.0.dll' },
    })
    expect((await ask('test')).value).toMatchObject({ ok: false, reason: { code: 'not-bash' } })
    expect(windows.started).toEqual([])
  })

  test('the routes go when the plugin does', async () => {
    const { ask, unload } = await statusHost({ generation })
    await unload()
    await expect(ask('status')).rejects.toThrow(/no RPC channel|not found/)
  })

  test('a profile with no connection and no commands still loads the plugin', async () => {
    const { host } = await statusHost({ generation, without: ['connection', 'webServer', 'commands'] })
    expect(host.ctx.get('shellDiscovery')).toBeDefined()
    expect(host.warnings).toEqual([])
  })
})

test('DSH 0.2 is served without a web server, as on the desktop', async () => {
  const { ask } = await statusHost({ generation: '0.2', without: ['webServer'] })
  expect((await ask('status')).ok).toBe(true)
})

test('a body that is not JSON gets an error, not a crash', async () => {
  const { host } = await statusHost({ generation: '0.2' })
  const response = await host.fetch('/api/shell-switch/check', { method: 'POST', body: '{' })
  expect(await response.json()).toMatchObject({ ok: false, error: { message: expect.stringContaining('JSON') } })
})

test('an unsupported host is named in the forecast', async () => {
  const { ask } = await statusHost({ without: ['subprocess'] })
  expect((await ask('status')).value.forecast.reason.en).toBe('This DSH is not supported: it lacks subprocess.')
})

test('a forecast is tried once when the row asks, and follows a shell that does not start', async () => {
  const { windows, ask } = await statusHost({ config: { dialect: 'bash' } })
  expect([(await ask('status')).value.isTried, windows.started]).toEqual([false, []])
  windows.shellsCrash = true
  await ask('status', { tryShell: true })
  const { value } = await ask('status', { tryShell: true })
  expect([value.isTried, windows.started]).toEqual([true, [GIT_BASH]])
  expect(value.forecast.reason.en).toContain('CreateFileMapping')
  windows.shellsCrash = false
  await ask('test')
  expect((await ask('status')).value.forecast.reason.code).toBe('needs-approval')
})

test.each(['0.1', '0.2'] as const)(
  'on DSH %s, asking about BusyBox fetches nothing, and a file is checked',
  async (generation) => {
    const { ask } = await statusHost({ generation })
    const progress = async (request = {}) => (await ask('busybox', request)).value.offer.progress
    expect(await progress({ url: 'http://127.0.0.1:1/other.exe' })).toEqual({ step: 'idle' })
    expect((await ask('busybox', { action: 'run' })).error.message).toBe('"action" must be download or cancel')
    await progress({ file: Buffer.from('hello').toString('base64') })
    await expect.poll(progress).toMatchObject({ reason: { en: expect.stringContaining('only 5 of') } })
  },
)
