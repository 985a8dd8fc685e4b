import { copyFileSync, mkdirSync, readFileSync, realpathSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Browser, Locator } from 'playwright-core'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { parse } from 'yaml'
import { SETTING_KEYS } from '../../src/shared/settings.ts'
import { baseEnvironment } from '../support/environment.ts'
import { privateFolder, removeFolder, SCRATCH } from '../support/folders.ts'
import { bash, startDsh, tool, type Dsh } from '../support/index.ts'
import { launchChromium, openDsh, openRow, resetSettings, screenshot, send, shows } from './browser.ts'

const installs = privateFolder(SCRATCH)
const [FIRST, SECOND] = ['first', 'second one'].map((name) => join(installs, name, 'bash'))

let browser: Browser
let dsh: Dsh

beforeAll(async () => {
  const folders = [FIRST, SECOND].map((path) => join(path, '..'))
  for (const folder of folders) {
    mkdirSync(folder)
    copyFileSync('/bin/bash', join(folder, 'bash'))
  }
  dsh = await startDsh({ env: { PATH: [...folders, baseEnvironment().PATH].join(delimiter) } })
  browser = await launchChromium()
})
beforeEach(() => resetSettings(dsh))
afterAll(async () => {
  await browser?.close()
  await dsh?.stop()
  removeFolder(installs)
})

const saved = () => parse(readFileSync(join(dsh.home, 'settings.yaml'), 'utf8'))['shell-switch'] ?? {}
const menuOf = (row: Locator) => row.getByRole('combobox', { name: 'Terminal tool' })
const pathOf = (row: Locator) => row.getByRole('textbox', { name: 'Path of bash' })
const listOf = (row: Locator) => row.getByRole('combobox', { name: 'Bash installations found' })

test('a choice survives a restart, and reaches a new conversation but not an old one', async () => {
  const whichBash = bash('echo "$(readlink /proc/$$/exe)"')
  const older = await dsh.createAgent()
  expect((await older.turn([whichBash])).results[0].text).toContain(FIRST)
  {
    await using page = await openDsh(browser, dsh, { agent: older })
    const row = await openRow(page)
    await menuOf(row).selectOption('Bash')
    await row.getByRole('button', { name: 'Discover' }).click()
    await shows(row, 'Found 3')
    expect(await pathOf(row).inputValue()).toBe(FIRST)

    await pathOf(row).fill('/no/such/bash')
    await shows(row, '/no/such/bash does not exist. Not saved.')
    await pathOf(row).press('Enter')
    await screenshot(page, 'row-bad-path')
    expect(await pathOf(row).getAttribute('aria-invalid')).toBe('true')
    expect(saved().bashPath).toBe(FIRST)

    await listOf(row).click()
    await row.getByRole('option', { name: SECOND }).click()
    await shows(row, `Commands run in bash (${SECOND})`)
    await row.getByRole('button', { name: 'Test' }).click()
    await shows(row, /^bash \d+\.\d+\S* answered in \d+ ms\.$/)
  }

  await dsh.restart()
  await using page = await openDsh(browser, dsh)
  const row = await openRow(page)
  await expect.poll(() => pathOf(row).inputValue()).toBe(SECOND)
  expect(await menuOf(row).inputValue()).toBe('bash')
  const listed = await listOf(row).locator('option').allTextContents()
  expect(listed.map((path) => realpathSync(path))).toEqual([FIRST, SECOND, realpathSync('/bin/bash')])
  await page.keyboard.press('Escape')

  dsh.model.when('Which bash?', [whichBash, 'That one.'])
  await send(page, 'Which bash?')
  await shows(page, 'That one.')
  await page.getByRole('button', { name: 'Bash Run a command' }).click()
  await page.getByText(SECOND, { exact: true }).waitFor()
  await send(page, '/shell')
  await shows(page, `Path: ${SECOND}`)

  await older.resume()
  expect((await older.turn([whichBash])).results[0].text).toContain(FIRST)
})

test('the row works by keyboard alone, and reaches a conversation that has not started', async () => {
  const blank = await dsh.createAgent()
  await using page = await openDsh(browser, dsh)
  const row = await openRow(page)
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  await shows(row, 'New conversations')
  expect(await menuOf(row).locator('option:disabled').allTextContents()).toEqual(['WSL (Windows only)'])

  await menuOf(row).focus()
  // Escape closes the list, and leaves the dialog open.
  await press('Space', 'Escape', 'Tab')
  await page.keyboard.insertText(` "${SECOND}" `)
  await press('Enter')
  await shows(row, `Commands run in bash (${SECOND})`)

  await press('Shift+Tab', 'Space', 'ArrowDown', 'ArrowDown', 'Enter')
  await shows(row, 'Commands run in zsh')
  await press('Tab', 'Enter')
  await shows(row, /^zsh \d\S* answered/)
  const { results } = await blank.turn([tool('zsh', bash('echo $ZSH_NAME').args)])
  expect(results[0].text).toMatch(/^zsh\s*$/)
})

test('every key has a control that saves it', async () => {
  await using page = await openDsh(browser, dsh)
  const row = await openRow(page)
  const type = async (name: string, text: string) => {
    await row.getByRole('textbox', { name }).fill(text)
    await row.getByRole('textbox', { name }).blur()
  }
  expect(await row.getByRole('switch').count()).toBe(0)
  await row.getByText('Advanced').click()
  for (const control of await row.getByRole('switch').all()) await control.click()
  await row.getByRole('combobox', { name: 'Persistent shell' }).selectOption('Always')

  await type('Longest foreground wait', '2')
  await shows(row, 'Enter a number from 5 to 600')
  await type('Tool preferences', 'a > b\nc')
  await shows(row, 'Line 2 needs two tool names')
  await type('Output encoding', 'klingon')
  await shows(row, 'not "klingon"')
  await screenshot(page, 'row-advanced')

  await type('Longest foreground wait', '45 s')
  await type('Tool preferences', 'a > b\nc>d')
  await type('Output encoding', 'gbk')
  const expected = {
    persistent: 'always',
    prestart: false,
    loadProfile: true,
    outputEncoding: 'gbk',
    foregroundSeconds: 45,
    sleepGuard: true,
    runShellTool: true,
    commandCard: true,
    showSandboxNote: false,
    deepMode: true,
    compactToolCatalog: false,
    toolCompatibility: false,
    toolPreferences: [
      { prefer: 'a', over: 'b' },
      { prefer: 'c', over: 'd' },
    ],
  }
  await expect.poll(saved).toEqual(expected)
  await expect.poll(() => row.locator('[aria-invalid=true]').count()).toBe(0)
  const aboveAdvanced = ['dialect', 'bashPath', 'bashCandidates', 'wslDistribution']
  expect([...aboveAdvanced, ...Object.keys(expected)].sort()).toEqual(SETTING_KEYS.toSorted())
})

test('a failed request and a failed save are shown, and lose nothing typed', async () => {
  await using page = await openDsh(browser, dsh)
  await page.route('**/shell-switch/*', (route) => route.abort())
  const row = await openRow(page)
  await shows(row, 'If you have just installed it, restart DSH.')
  await pathOf(row).fill(SECOND)
  await pathOf(row).press('Enter')
  await shows(row, /^The plugin did not answer \(Failed to fetch\)\.$/)
  await page.unrouteAll()

  await page.route('**/api/settings*mutate', (route) => route.abort())
  await row.getByRole('button', { name: 'Try again' }).click()
  await shows(row, 'DSH did not save this change.')
  await shows(row, `Commands run in bash (${FIRST})`)
  expect([await pathOf(row).inputValue(), saved()]).toEqual([SECOND, {}])

  await page.unrouteAll()
  await pathOf(row).press('Enter')
  await expect.poll(saved).toEqual({ bashPath: SECOND })
})

test("the forecast is asked for again when DSH's default permission changes", async () => {
  await using page = await openDsh(browser, dsh)
  await shows(await openRow(page), 'New conversations')
  const asked = page.waitForResponse('**/shell-switch/status')
  await dsh.updateSettings({ defaultPreset: 'read-only' }, 'permission')
  expect((await asked).ok()).toBe(true)
})

test.each([
  ['en', 'light', 'Commands run in bash'],
  ['en', 'dark', 'Commands run in bash'],
  ['zh', 'light', '新会话：命令在 bash'],
  ['zh', 'dark', '新会话：命令在 bash'],
] as const)("in %s and the %s theme, the row is set like DSH's own", async (language, theme, forecast) => {
  await using page = await openDsh(browser, dsh, { language, theme })
  const row = await openRow(page)
  await shows(row, forecast)
  const look = (element: Locator) =>
    element.evaluate((node) => {
      const { color, backgroundColor, fontSize, fontFamily, height } = getComputedStyle(node)
      return { color, backgroundColor, fontSize, fontFamily, height }
    })
  const dialog = page.getByRole('dialog')
  expect(await look(row.locator('label').first())).toEqual(await look(dialog.getByText(/^(Language|语言)$/)))
  expect(await look(row.getByRole('combobox').first())).toEqual(
    await look(dialog.getByRole('button', { name: /^(English|中文)$/ })),
  )
  await screenshot(dialog, `row-${language}-${theme}`)
})
