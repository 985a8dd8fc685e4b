import type { Browser, Locator, Page } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { bash, startDsh, tool, type Dsh } from '../support/index.ts'
import { chipOf, chipShows, launchChromium, openChip, openDsh, screenshot, send, shows } from './browser.ts'

let browser: Browser
let dsh: Dsh

beforeAll(async () => {
  dsh = await startDsh()
  browser = await launchChromium()
})
afterAll(() => Promise.all([browser?.close(), dsh?.stop()]))

const focused = (page: Page) =>
  page.evaluate(() => document.activeElement.getAttribute('aria-label') ?? document.activeElement.textContent)
const itemOf = (panel: Locator, name: string) => panel.getByRole('menuitemradio', { name, exact: true })

test('the chip shows and chooses the shell of a blank conversation, and follows its permission', async () => {
  const agent = await dsh.createAgent()
  await using page = await openDsh(browser, dsh, { agent })
  await chipShows(page, 'bash · sandboxed')
  const look = (chip: Locator) =>
    chip.evaluate((node) => {
      const { color, fontSize, fontWeight, height, borderRadius } = getComputedStyle(node)
      return { color, fontSize, fontWeight, height, borderRadius }
    })
  expect(await look(chipOf(page))).toEqual(await look(page.getByRole('button', { name: /^Access mode/ })))

  await send(page, '/shell fish')
  await shows(page, '"fish" is not a shell that can be chosen here. Type /shell and one of auto, bash, zsh')
  await send(page, '/shell  "HOST"')
  await shows(page, "Shell: DSH's own tool")
  await chipShows(page, "DSH's bash · sandboxed")
  await screenshot(page, 'chip-answer')
  await agent.setMode('danger-full-access')
  await chipShows(page, "DSH's bash · no sandbox")

  await chipOf(page).press('ArrowDown')
  await shows(page, 'Chosen for this conversation.')
  await expect.poll(() => focused(page)).toBe("DSH's own tool")
  await screenshot(page, 'chip-open')
  await page.keyboard.press('Tab')
  await page.getByRole('menu', { name: 'Choose a shell' }).waitFor({ state: 'hidden' })
  await chipOf(page).press('Enter')
  await expect.poll(() => focused(page)).toBe("DSH's own tool")
  for (const key of ['Home', 'ArrowUp', 'ArrowUp', 'ArrowUp', 'ArrowDown', 'Enter']) await page.keyboard.press(key)
  await chipShows(page, 'zsh · no sandbox')
  expect(await focused(page)).toBe('Shell: zsh · no sandbox')
  const { results } = await agent.turn([tool('zsh', bash('echo $ZSH_NAME').args)])
  expect(results[0].text.trim()).toBe('zsh')

  const panel = await openChip(page)
  await shows(panel, 'This conversation has started, so it keeps its shell.')
  expect(await panel.getByRole('menu').count()).toBe(0)
  expect(await agent.command('/shell bash')).toMatchObject({
    kind: 'error',
    text: expect.stringContaining('has started'),
  })
})

test('a pick lasts through a reload, and not beyond leaving the unused conversation', async () => {
  const other = await dsh.createAgent()
  await other.turn(['An older answer.'])
  await other.showInSidebar()
  const agent = await dsh.createAgent()
  await using page = await openDsh(browser, dsh, { agent, width: 1280 })
  await itemOf(await openChip(page), 'Zsh').click()
  await chipShows(page, 'zsh · sandboxed')
  await page.reload()
  await chipShows(page, 'zsh · sandboxed')
  await page.locator('[role=treeitem][aria-selected=false]').first().click()
  await expect.poll(async () => (await agent.command('/shell')).text).toContain('Shell: bash')
  await page.getByRole('button', { name: 'New session' }).first().click()
  await chipShows(page, 'bash · sandboxed')
})

test('the chip follows a change that is made elsewhere, and a blank deep conversation has its strip', async () => {
  const agent = await dsh.createAgent()
  await using page = await openDsh(browser, dsh, { agent })
  await chipShows(page, 'bash · sandboxed')
  await agent.command('/shell zsh')
  await chipShows(page, 'zsh · sandboxed')
  await agent.command('/deep on')
  await page.getByRole('button', { name: 'Reset tools' }).waitFor()
  expect(await page.getByRole('group', { name: 'Deep mode' }).count()).toBe(1)
  await screenshot(page, 'strip-blank')
})

test('a narrow chip names its shell, and a refusal is in sight in a low window', async () => {
  await dsh.updateSettings({ bashPath: '/nowhere/bash', dialect: 'zsh' })
  await using page = await openDsh(browser, dsh, {
    agent: await dsh.createAgent(),
    language: 'zh',
    theme: 'dark',
    width: 560,
  })
  await expect.poll(() => chipOf(page).innerText()).toBe('zsh')
  await screenshot(page, 'chip-560')
  await page.setViewportSize({ width: 1280, height: 600 })
  const panel = await openChip(page)
  await itemOf(panel, 'Bash').click()
  await shows(panel.getByRole('alert'), '/nowhere/bash')
  await screenshot(page, 'chip-refusal')
  const [alert, box] = [await panel.getByRole('alert').boundingBox(), await panel.boundingBox()]
  expect([box.y >= 0, alert.y >= box.y, alert.y + alert.height <= Math.min(600, box.y + box.height)]).toEqual([
    true,
    true,
    true,
  ])
  await dsh.updateSettings({ bashPath: '', dialect: 'auto' })
})

test.each([
  ['shell', 'Shell: bash'],
  ['deep', 'Deep mode is off'],
])('/%s is in the menu once, and one Enter shows the status', async (command, status) => {
  await using page = await openDsh(browser, dsh, { agent: await dsh.createAgent() })
  const composer = page.locator('textarea').last()
  await composer.pressSequentially(`/${command}`)
  await page.getByRole('option', { name: /^Show status/ }).waitFor()
  await expect.poll(() => page.getByRole('option', { name: new RegExp(`^${command} ?[A-Z]`) }).count()).toBe(1)
  await screenshot(page, `menu-${command}`)
  await composer.press('Enter')
  await shows(page.locator('.ssw-answer'), status)
  expect(await composer.inputValue()).toBe('')
})
