import { join } from 'node:path'
import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { runCode, startDsh, tool, type Dsh } from '../support/index.ts'
import { chipOf, launchChromium, openDsh, screenshot, send, shows } from './browser.ts'

const FIXTURES = join(import.meta.dirname, '..', 'fixtures', 'deep')
const BREAKS = tool('flaky', { fail: 'module' })

let dsh: Dsh
let browser: Browser

beforeAll(async () => {
  browser = await launchChromium()
  dsh = await startDsh({ plugins: ['flaky.ts', 'everyday.ts'].map((name) => join(FIXTURES, name)) })
})
afterAll(() => Promise.all([browser?.close(), dsh?.stop()]))

async function conversationThatMetABrokenTool(mode: 'on' | 'off') {
  const agent = await dsh.createAgent()
  await agent.command(`/deep ${mode}`)
  await agent.turn([BREAKS])
  return agent
}

/** Types the bare command, waits for the menu, and presses Enter. */
async function pickFromMenu(page: Page, command: string) {
  const composer = page.locator('textarea').last()
  await composer.pressSequentially(command)
  await page.getByRole('option', { name: /deep-ptc-reset-tools/ }).waitFor()
  await composer.press('Enter')
}

test('the user starts a task in deep mode, reads what the catalogue did and what is off, and resets', async () => {
  const agent = await dsh.createAgent()
  await using page = await openDsh(browser, dsh, { agent })
  const search = tool('deep_ptc_tools', { action: 'search', query: 'stock quote' })
  const load = tool('deep_ptc_tools', { action: 'load', names: ['flaky', 'stock_price'] })
  dsh.model.when('Get a quote', [search, BREAKS, load, tool('deep_ptc_tools', {}), 'The quote tool is broken.'])
  await send(page, '/deep onn Get a quote')
  await shows(page, 'Not sent: onn Get a quote')
  await send(page, '/deep on')
  await shows(page, 'Deep mode is on in this conversation.')
  await send(page, '/deep on Get a quote')
  await shows(page, 'Plugin tools failed: flaky')
  await shows(page, '1 disabled: flaky')

  const cards = page.locator('.ssw-card')
  expect(await cards.locator('summary').allTextContents()).toEqual([
    'Search toolsstock quote2 found',
    'Load toolsflaky, stock_price1 loaded',
    'Search toolsAllFailed',
  ])
  for (const summary of await cards.locator('summary').all()) await summary.click()
  await shows(cards.first(), 'Fetch a stock quote.')
  await shows(cards.nth(1), 'disabled in this conversation because it failed')
  await shows(cards.last(), 'invalid action')

  await pickFromMenu(page, '/deep')
  await shows(page, 'Disabled tools: flaky (its code or installation is broken).')
  expect(await page.locator('textarea').last().inputValue()).toBe('')
  await screenshot(page, 'deep-mode')
  expect((await agent.call('flaky')).text).toContain('is disabled')

  await page.getByRole('button', { name: 'Reset tools' }).click()
  await shows(page, 'Tools were reset')
  await page.getByText('1 disabled: flaky').waitFor({ state: 'detached' })
  expect((await agent.call('flaky')).text).toBe('fine')
  expect(dsh.model.requests.filter(({ sessionId }) => sessionId === agent.id)).toHaveLength(5)
})

test('all of it speaks Chinese, also in a program and in a conversation that was not loaded', async () => {
  const agent = await dsh.createAgent({ preset: 'code' })
  await agent.command('/deep on')
  await agent.turn([runCode(`await tools.deep_ptc_tools({ action: 'search', query: '查询天气' })`)])
  await agent.showInSidebar()
  await dsh.restart()
  agent.showInSidebar = async () => {}
  await using page = await openDsh(browser, dsh, { agent, language: 'zh', theme: 'dark' })
  await page.getByRole('button', { name: '重置工具' }).waitFor()
  await page.getByText('查询天气', { exact: true }).click()
  await shows(page, 'Get the weather forecast for a city.')

  dsh.model.when('查一下股价', [runCode(`await tools.flaky({ fail: 'module' })`), '查不到。'])
  await send(page, '查一下股价')
  await page.getByText('插件工具失败：flaky').click()
  await shows(page, '自身代码或安装已损坏；已停用')
  await shows(page, '已停用 1 个：flaky')
  await pickFromMenu(page, '/deep')
  await shows(page, '本会话已开启深度模式。')
  await screenshot(page, 'deep-mode-zh')

  await pickFromMenu(page, '/deep-ptc-reset-tools')
  await shows(page, '工具已重置：重新启用 1 个')
  await page.getByText('已停用 1 个').waitFor({ state: 'detached' })
  expect((await agent.turn([runCode('return await tools.flaky({})')])).results[0].text).toBe('fine')
})

test('the strip comes back after requests fail, and a reset that fails says so', async () => {
  await using page = await openDsh(browser, dsh, { agent: await conversationThatMetABrokenTool('on') })
  await page.route(/shell-switch\/live/, (route) => route.abort(), { times: 2 })
  await page.reload()
  await shows(page, '1 disabled: flaky')

  await page.route(/commands.execute/, (route) => route.abort())
  const button = page.getByRole('button', { name: 'Reset tools' })
  await button.click()
  await shows(page, 'Could not reset:')
  expect(await button.isEnabled()).toBe(true)
})

test('a conversation that is not deep has no strip', async () => {
  await using page = await openDsh(browser, dsh, { agent: await conversationThatMetABrokenTool('off') })
  await shows(page, 'Done.')
  // The chip comes with the answer that the strip waits for.
  await chipOf(page).waitFor()
  await page.locator('textarea').last().fill('/dee')
  await shows(page, 'Show deep mode')
  expect(await page.getByText(/Reset tools|deep-ptc-reset-tools/).count()).toBe(0)
})
