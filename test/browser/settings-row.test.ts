import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Browser, Locator } from 'playwright-core'
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { SETTING_KEYS } from '../../src/shared/settings.ts'
import { baseEnvironment } from '../support/environment.ts'
import { privateFolder, removeFolder, SCRATCH } from '../support/folders.ts'
import { bash, startDsh, tool, type Dsh } from '../support/index.ts'
import {
  chipOf,
  chipShows,
  openChip,
  launchChromium,
  openDsh,
  openRow,
  resetSettings,
  screenshot,
  send,
  shows,
} from './browser.ts'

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
  dsh = await startDsh({
    config: { loadProfile: false },
    env: { PATH: [...folders, baseEnvironment().PATH].join(delimiter) },
  })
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
  await send(page, '/shell ')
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

  await press('Shift+Tab', 'Space', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter')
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
  await row.getByRole('combobox', { name: 'Refuse long pauses' }).selectOption('Always')

  await type('Longest foreground wait', '2')
  await shows(row, 'Enter a number from 5 to 600')
  await type('Tool preferences', 'a > b\nc')
  await shows(row, 'Line 2 needs two tool names')
  await type('Tool preferences', 'a > a')
  await shows(row, 'Line 1 names the same tool twice')
  await type('Output encoding', 'klingon')
  await shows(row, 'not "klingon"')
  await type('Variables to pass on', 'GH_TOKEN=abc')
  await shows(row, 'Enter names only')
  await type('Variables to pass on', `ghp_${'a1B2c3'.repeat(6)}`)
  await shows(row, 'That looks like a secret itself')
  expect(Object.keys(saved()).filter((key) => ['passEnv', 'toolPreferences'].includes(key))).toEqual([])
  await screenshot(page, 'row-advanced')

  await type('Variables to pass on', '$GH_TOKEN，NPM_TOKEN')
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
    safetyGuard: false,
    passEnv: ['GH_TOKEN', 'NPM_TOKEN'],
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
  const aboveAdvanced = ['dialect', 'bashPath', 'bashCandidates', 'busyboxPath', 'wslDistribution']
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

test('commands answer in the language of the page, and the chip and the row notice a deleted bash', async () => {
  const doomed = join(installs, 'bash')
  copyFileSync('/bin/bash', doomed)
  await dsh.updateSettings({ bashPath: doomed })
  await using page = await openDsh(browser, dsh, { agent: await dsh.createAgent(), language: 'zh', theme: 'dark' })
  await chipShows(page, 'bash · 沙箱内')
  await page.locator('textarea').last().pressSequentially('/shel')
  await shows(page, '查看此会话的 shell')
  await send(page, '/shell ')
  await shows(page, '权限：Workspace Write')
  const row = await openRow(page)
  await shows(row, '路径来自设置。')
  await row.getByRole('button', { name: '测试' }).click()
  await shows(row, '已响应')

  rmSync(doomed)
  await shows(row, '已设置 “bash 路径”，但无法使用')
  expect(await row.getByText('已响应').count()).toBe(0)
  await page.keyboard.press('Escape')
  await chipShows(page, 'DSH 自带的 bash · 沙箱内')
  await shows(await openChip(page), `${doomed} 不存在`)
  expect(await chipOf(page).getAttribute('data-amiss')).toBe('true')
  await screenshot(page, 'chip-amiss-zh-dark')
})

test('each control shows what is in force and its source, and nothing typed or clicked is lost', async () => {
  await using page = await openDsh(browser, dsh)
  const row = await openRow(page)
  const box = (name: string) => row.getByRole('textbox', { name })
  const flag = (name: string) => row.getByRole('switch', { name })
  await row.getByText('Advanced').click()
  await shows(row, 'Load the login profile from cordis.patch.yml')
  await shows(row, 'Refuse long pauses default')
  await flag('Deep mode').click()
  // Deep mode's defaults hold only in deep conversations, so they are not shown as every conversation's.
  const guard = row.getByRole('combobox', { name: 'Refuse long pauses' })
  await shows(row, 'Deep mode saved')
  expect([await guard.inputValue(), await box('Longest foreground').inputValue()]).toEqual(['deep', ''])
  await guard.selectOption('Never')
  await expect.poll(() => saved().sleepGuard).toBe(false)
  await guard.selectOption('In deep conversations')
  await shows(row, 'Refuse long pauses default')
  expect(await guard.inputValue()).toBe('deep')

  await box('Output encoding').fill('gbk')
  await box('Output encoding').press('Escape')
  await expect.poll(() => saved().outputEncoding).toBe('gbk')
  await (await openRow(page)).getByText('Advanced').click()
  await box('Output encoding').fill('gkb')
  // The error line comes while the button is down, and moves the switch away.
  await flag('Refuse fatal commands').hover({ position: { x: 10, y: 3 } })
  await page.mouse.down()
  await shows(
    row,
    '“Output encoding” must be auto, or an encoding such as gbk, shift_jis or cp866, not "gkb". Not saved.',
  )
  await page.mouse.up()
  await expect.poll(saved).toEqual({ deepMode: true, outputEncoding: 'gbk', sleepGuard: '', safetyGuard: false })
  await page.keyboard.press('Escape')
  await (await openRow(page)).getByText('Advanced').click()
  expect(await box('Output encoding').inputValue()).toBe('gkb')
  await screenshot(page, 'row-in-force')
  // Another tab saves a good value.
  await dsh.updateSettings({ outputEncoding: 'big5' })
  await expect.poll(() => box('Output encoding').inputValue()).toBe('big5')
  expect(await box('Output encoding').getAttribute('aria-invalid')).toBe('false')

  const own = join(installs, 'own', 'bash')
  mkdirSync(join(own, '..'))
  copyFileSync('/bin/bash', own)
  await pathOf(row).fill(`"${own}" --login -i`)
  await row.getByRole('button', { name: 'Test' }).click()
  await shows(row, 'answered in')
  await row.getByRole('button', { name: 'Discover' }).click()
  await shows(row, 'Your path works, so it stays.')
  await shows(row, `Commands run in bash (${own})`)
  expect(saved().bashCandidates).toEqual(expect.arrayContaining([FIRST, own]))
})

test('Run checks can be cancelled, outlives a reload, shows a failure in Chinese, and copies a report', async () => {
  // The copies of bash that come first on PATH have a broken sed beside them.
  const sed = join(FIRST, '..', 'sed')
  writeFileSync(sed, '#!/bin/sh\necho "<b>$HOME</b>" >&2; exit 1\n', { mode: 0o755 })
  onTestFinished(() => rmSync(sed))
  await using page = await openDsh(browser, dsh, { language: 'zh' })
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  const row = await openRow(page)
  await row.getByText('高级').click()
  await row.getByRole('button', { name: '开始检查' }).press('Enter')
  await shows(row, /已检查 \d+ \/ \d+ 项/)
  await page.reload()
  await (await openRow(page)).getByText('高级').click()
  await shows(row, 'sed 能修改 CRLF 文件')
  await row.getByRole('progressbar').scrollIntoViewIfNeeded()
  await screenshot(page, 'row-checking')
  await row.getByRole('button', { name: '取消' }).focus()
  await page.keyboard.press('Enter')
  await shows(row, /^已取消。此前通过 \d+ 项，失败 [1-9]/)
  const failure = row.getByRole('listitem').first()
  expect(await failure.innerText()).toMatch(/^失败 sed[^]*预期[^]*实际[^]*<b>[^]*提交 issue/)

  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key)
  await shows(row, '已复制')
  await failure.scrollIntoViewIfNeeded()
  await screenshot(page, 'row-report')
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^dsh-shell-switch \S+, DSH \d.*\nok +已安装在[^]*^FAIL +bash .*sed[^]*<b>~<\/b>[^]*^ok +自检没有留下/m,
  )
  await page.setViewportSize({ width: 375, height: 900 })
  await failure.scrollIntoViewIfNeeded()
  await screenshot(page, 'row-report-375')
})

test('the forecast is green only for a shell that has started in the sandbox', async () => {
  // The sandbox gives each command an empty /tmp.
  const hidden = mkdtempSync('/tmp/hidden-')
  onTestFinished(() => removeFolder(hidden))
  copyFileSync('/bin/bash', join(hidden, 'bash'))
  await using page = await openDsh(browser, dsh)
  const row = await openRow(page)
  const tone = () => row.getByRole('status').getAttribute('data-tone')
  await expect.poll(tone).toBe('success')
  await pathOf(row).fill(hidden)
  await pathOf(row).press('Enter')
  await shows(row, /bwrap: .*No such file/)
  expect(await tone()).not.toBe('success')
  await screenshot(page, 'row-hidden-bash')
})

test.each([375, 480])('at %i px no word breaks, and nothing sticks out', async (width) => {
  await using page = await openDsh(browser, dsh, { agent: await dsh.createAgent(), width })
  const panel = await openChip(page)
  await shows(panel, 'As in Settings')
  await screenshot(page, `chip-${width}`)
  const { x, width: panelWidth } = await panel.boundingBox()
  expect([x >= 0, x + panelWidth <= width]).toEqual([true, true])

  const row = await openRow(page)
  await row.getByText('Advanced').click()
  await screenshot(page, `row-${width}`)
  const faults = await row.evaluate((root) => {
    const isBroken = (node: Node, { 0: word, index }: RegExpExecArray) => {
      const range = new Range()
      range.setStart(node, index)
      range.setEnd(node, index + word.length)
      return range.getClientRects().length > 1
    }
    const texts = [...root.querySelectorAll('label, .ssw-words p, legend, .ssw-origin')].map(
      ({ firstChild }) => firstChild,
    )
    const edge = root.getBoundingClientRect().right + 1
    return [
      ...texts.flatMap((node) =>
        [...node.textContent.matchAll(/[a-z]+/gi)].filter((word) => isBroken(node, word)).map(String),
      ),
      ...[...root.querySelectorAll('input, select, textarea, button, label')]
        .filter((node) => node.getBoundingClientRect().right > edge)
        .map(({ outerHTML }) => outerHTML),
    ]
  })
  expect(faults).toEqual([])
})
