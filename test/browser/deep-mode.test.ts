import { join } from 'node:path'
import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startDsh, tool, type Dsh } from '../support/index.ts'
import { launchChromium, openDsh, screenshot, send, shows } from './browser.ts'

const BREAKS = tool('flaky', { fail: 'module' })

let dsh: Dsh
let browser: Browser

beforeAll(async () => {
  browser = await launchChromium()
  dsh = await startDsh({ plugins: [join(import.meta.dirname, '..', 'fixtures', 'deep', 'flaky.ts')] })
})
afterAll(() => Promise.all([browser?.close(), dsh?.stop()]))

async function conversationThatMetABrokenTool(mode: 'on' | 'off') {
  const agent = await dsh.createAgent()
  await agent.command(`/deep ${mode}`)
  await agent.turn([BREAKS])
  return agent
}

test('the user turns deep mode on, sees the notice after a turn, and resets with the button', async () => {
  const agent = await dsh.createAgent()
  await using page = await openDsh(browser, dsh, { agent })
  await send(page, '/deep on')
  await expect.poll(() => agent.toolNames()).toContain('deep_ptc_tools')
  dsh.model.when('Get a quote', [BREAKS, 'The quote tool is broken.'])
  await send(page, 'Get a quote')
  await shows(page, 'Plugin tools failed: flaky')
  await shows(page, 'The quote tool is broken.')
  expect((await agent.call('flaky')).text).toContain('is disabled')

  await page.getByRole('button', { name: 'Reset tools' }).click()
  await shows(page, 'Tools were reset')
  await screenshot(page, 'deep-mode')
  expect((await agent.call('flaky')).text).toBe('fine')
  expect(dsh.model.requests.filter(({ sessionId }) => sessionId === agent.id)).toHaveLength(2)
})

test('the button speaks Chinese, and works on a conversation that is not loaded', async () => {
  const agent = await conversationThatMetABrokenTool('on')
  await agent.showInSidebar()
  await dsh.restart()
  agent.showInSidebar = async () => {}
  await using page = await openDsh(browser, dsh, { agent, language: 'zh', theme: 'dark' })
  await page.getByRole('button', { name: '重置工具' }).click()
  await shows(page, '工具已重置')
  await screenshot(page, 'deep-mode-zh')
  expect((await agent.call('flaky')).text).toBe('fine')
})

test('a reset that fails says so', async () => {
  await using page = await openDsh(browser, dsh, { agent: await conversationThatMetABrokenTool('on') })
  const button = page.getByRole('button', { name: 'Reset tools' })
  await button.waitFor()
  await page.route(/commands.execute/, (route) => route.abort())
  await button.click()
  await shows(page, 'Could not reset:')
  expect(await button.isEnabled()).toBe(true)
})

test('a conversation that is not deep has no button', async () => {
  await using page = await openDsh(browser, dsh, { agent: await conversationThatMetABrokenTool('off') })
  await shows(page, 'Done.')
  // The menu comes from the same list of commands that the button asks for.
  await page.locator('textarea').last().fill('/dee')
  await shows(page, 'Show deep mode')
  expect(await page.getByText(/Reset tools|deep-ptc-reset-tools/).count()).toBe(0)
})
