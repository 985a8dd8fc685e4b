import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { Config, PlainConfig } from '../../src/config.ts'
import { readSettings } from '../../src/settings/read-settings.ts'
import { DEFAULT_SETTINGS, SETTING_KEYS } from '../../src/shared/settings.ts'
import { FULL, GENERATIONS, pluginHost } from '../tools/plugin-host.ts'

/** Reads the row that has these lines under its id. */
function readRow(lines: string) {
  const row = parse(`id: shell-switch\n${lines}`)
  return readSettings(PlainConfig(row.config), 'win32', row)
}

test.each([
  ['dialect: Git Bash', { dialect: 'bash' }],
  ['DIALECT: " “PowerShell” "', { dialect: 'pwsh' }],
  ['ｄｉａｌｅｃｔ: ｂａｓｈ', { dialect: 'bash' }],
  ['dialect: \u00a0wsl\u3000', { dialect: 'wsl' }],
  ['dialect:', {}],
  [`bash_path: '"D:\\Ｇit 工具" '`, { bashPath: 'D:\\Ｇit 工具' }],
  ['bash-path: old\n  bashPath: ""', {}],
  ['wslDistribution: 2204', { wslDistribution: '2204' }],
  ['persistent: yes', { persistent: 'always' }],
  ['persistent: false', { persistent: 'never' }],
  ['prestart: Off', { prestart: false }],
  ['load profile: 1', { loadProfile: true }],
  ['outputEncoding: Shift_JIS', { outputEncoding: 'shift_jis' }],
  ['outputEncoding: 936', { outputEncoding: '936' }],
  ['foregroundSeconds: ３０ s', { foregroundSeconds: 30 }],
  ['toolPreferences: { prefer: a, over: b }', { toolPreferences: [{ prefer: 'a', over: 'b' }] }],
])('%j is understood', (line, expected) => {
  const { settings, problems } = readRow(`config:\n  ${line}`)
  expect({ settings, problems }).toEqual({ settings: { ...DEFAULT_SETTINGS, ...expected }, problems: [] })
})

test.each([
  ['config:\n  dialect: bash.', 'dialect must be one of auto, bash, zsh, wsl, host, pwsh, busybox, not "bash."'],
  ['config:\n  dialet: bash', '"dialet" is not a setting'],
  ['config:\n  prestart: maybe', 'prestart must be true or false, not "maybe"'],
  ['config:\n  foregroundSeconds: 4', 'from 5 to 600, not 4'],
  ['config:\n  foregroundSeconds: 2m', 'from 5 to 600, not "2m"'],
  ['config:\n  outputEncoding: utf-16le', 'outputEncoding must be auto, or an encoding'],
  ['config:\n  toolPreferences: [a, b]', 'a list of {prefer, over}'],
  ['config: bash', 'must be "key: value" lines, such as "dialect: bash", not "bash"'],
  ['config:\n  dialect:wsl', 'not "dialect:wsl"'],
  ['config:\n  dialect：wsl', 'not "dialect：wsl"'],
  ['config:\n  - dialect: wsl', 'not [{"dialect":"wsl"}]'],
  ['config:\ndialect: wsl', 'dialect stands beside "config:"'],
])('%j gives the defaults and names the cause', (lines, cause) => {
  const { settings, problems } = readRow(lines)
  expect(settings).toEqual(DEFAULT_SETTINGS)
  expect(problems.map(({ reason }) => reason.en)).toEqual([expect.stringContaining(cause)])
})

test.each(['', 'config:', 'config: {}', 'config: []', "config: ''"])('%j means the defaults', (lines) => {
  expect(readRow(lines)).toMatchObject({ settings: DEFAULT_SETTINGS, problems: [] })
})

test('no value makes a schema throw, and each is taken, blank, or reported', async () => {
  const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('constructor', '__proto__', 'toString', 'hex'))
  const property = fc.property(fc.constantFrom(...SETTING_KEYS), junk, (key, value) => {
    for (const config of [value, { [key]: value }]) expect(Config(config)).toBeTypeOf('object')
    const { chosen, problems } = readSettings(PlainConfig({ [key]: value }), 'win32')
    const isBlank = value === null || (typeof value === 'string' && !value.trim())
    expect(chosen.size + problems.length).toBe(isBlank ? 0 : 1)
  })
  await fc.assert(property, { seed: 8, numRuns: 1500 })
})

describe.each(GENERATIONS)('DSH %s', (generation) => {
  test("the settings page overrides the row's config with no reload, and a bad value is logged once", async () => {
    const { host, shellsOf, log } = await pluginHost({
      generation,
      mode: FULL,
      config: { dialect: 'host', prestart: 'x' },
    })
    const agent = await host.createAgent()
    expect(shellsOf(agent)).toBe('pwsh')
    await host.settings.update('shell-switch', { dialect: 'bash' })
    await expect.poll(() => shellsOf(agent)).toBe('bash*')
    expect(host.settings.view('shell-switch')).toEqual({ dialect: 'bash', prestart: 'x' })
    await expect.poll(log).toContain('in-use')
    expect(log().match(/prestart must be/g)).toHaveLength(1)
  })

  test.each(['bash', 7, true, ['bash']])('the plugin loads with %j for its whole config', async (config) => {
    const { host } = await pluginHost({ generation, config: config as any })
    expect(host.ctx.get('shellDiscovery')).toBeDefined()
  })
})
