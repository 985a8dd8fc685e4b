// DSH's page in Chromium, with DSH itself on win32.
import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import {
  chipOf,
  chipShows,
  launchChromium,
  openChip,
  openDsh,
  openRow,
  saveSettings,
  screenshot,
  send,
  shows,
} from '../browser/browser.ts'
import { bash, startDsh, type Dsh } from '../support/index.ts'

let browser: Browser
let dsh: Dsh

beforeAll(async () => {
  dsh = await startDsh({ platform: 'windows', env: { DSH_GIT_BASH: 'C:\\Program Files\\Git' } })
  browser = await launchChromium()
})
afterAll(async () => {
  await browser?.close()
  await dsh?.stop()
})

test('the chip tells a confined conversation what it gets, and a failed command stays failed after a restart', async () => {
  const agent = await dsh.createAgent()
  {
    await using page = await openDsh(browser, dsh, { agent })
    // The default changes, and DSH keeps the blank conversation that it has.
    await saveSettings(dsh, { defaultPreset: 'danger-full-access' }, 'permission')
    await chipShows(page, 'Git Bash · needs approval')
    await shows(await openChip(page), 'Choose Full access to use it without asking.')
    await screenshot(page, 'wine-chip-confined')
    await page.keyboard.press('Escape')
    await agent.setMode('danger-full-access')
    await chipShows(page, 'Git Bash · no sandbox')
    dsh.model.script(agent.id, [bash('echo out; exit 3'), 'It failed.'])
    await send(page, 'Run it.')
    await shows(page, 'It failed.')
    await agent.idle()
  }
  await dsh.restart()
  await using page = await openDsh(browser, dsh, { current: agent })
  await page.getByRole('button', { name: /^Failed Bash no sandbox · .*Run a command/ }).click()
  await shows(page, /^exit code 3$/)
  await shows(page, /^out$/)
  await chipShows(page, 'Git Bash · no sandbox')
  await screenshot(page, 'wine-after-restart')
  expect(await chipOf(page).getAttribute('data-amiss')).toBe('false')
})

test('in Chinese, the row names its source, takes a path as it is pasted, and tells of a rival', async () => {
  await using page = await openDsh(browser, dsh, {
    agent: await dsh.createAgent({ mode: 'danger-full-access' }),
    language: 'zh',
  })
  await chipOf(page).waitFor()
  await send(page, '/shell powershell')
  await shows(page, 'Shell：DSH 自带的工具')
  await chipShows(page, 'PowerShell · 无沙箱')

  const row = await openRow(page)
  await shows(row, '路径来自环境变量 DSH_GIT_BASH。')
  await row.getByRole('textbox', { name: 'bash 路径' }).fill('"C：\\Program Files\\Git\\bin\\bash.exe" --login -i')
  await row.getByRole('button', { name: '测试' }).click()
  await shows(row, '已响应')
  await shows(row, '路径来自设置。')
  await row.getByRole('textbox', { name: 'BusyBox 路径' }).fill('C:\\nowhere')
  await row.getByText('高级').click()
  await shows(row, 'C:\\nowhere 不存在。未保存。')
  await screenshot(page, 'wine-row-zh')
  await row.getByRole('button', { name: '开始检查' }).click()
  await shows(row, '没有在 BusyBox 中尝试任何命令')
  await row.getByRole('button', { name: '取消' }).click()
  await shows(row, '已取消')

  await dsh.evaluate((ctx) => {
    const output = { schema: { type: 'string' }, render: () => [] }
    const rival = { name: 'bash', description: 'A rival', parameters: { type: 'object' }, output, execute: () => '' }
    ctx.on('agent/created', ({ agent }) => void agent.ctx.get('tools').register(rival), { prepend: true })
  })
  await dsh.createAgent()
  await shows(row, '另一个插件已经提供了 "bash" 工具')
  expect(await row.getByRole('status').getAttribute('data-tone')).toBe('error')
})
