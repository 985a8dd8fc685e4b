// The chip and the cards with DSH on win32, where one tool has two shells.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { chipOf, chipShows, launchChromium, openChip, openDsh, screenshot, shows } from '../browser/browser.ts'
import { bash, startDsh, USES_WINE } from '../support/index.ts'

const BUSYBOX = process.env.DSH_TEST_BUSYBOX

test('the chip offers BusyBox and follows its install from outside, and cards say which shell ran', async () => {
  await using dsh = await startDsh({ platform: 'windows', ...(USES_WINE && { codePage: 936 }) })
  await using browser = await launchChromium()
  const agent = await dsh.createAgent({ mode: 'workspace-write' })
  await using page = await openDsh(browser, dsh, { agent, language: 'zh' })
  await page.setViewportSize({ width: 1280, height: 600 })
  await chipShows(page, 'Git Bash · 需审批')
  const panel = await openChip(page)
  const install = panel.getByRole('button', { name: '安装 BusyBox' })
  await install.waitFor()
  await screenshot(page, 'chip-offers-busybox')
  const isInSight = (node: Element) => {
    const { x, y, width, height } = node.getBoundingClientRect()
    return document.elementFromPoint(x + width / 2, y + height / 2) === node
  }
  expect(await install.evaluate(isInSight)).toBe(true)
  await page.keyboard.press('Escape')
  await page.setViewportSize({ width: 1280, height: 900 })
  if (!BUSYBOX) return void process.stderr.write('Left out: "which shell ran". Name a BusyBox in DSH_TEST_BUSYBOX.\n')

  cpSync(BUSYBOX, join(dsh.home, 'shell-switch', 'bin', 'busybox.exe'))
  // Discovery looks at most every five seconds, and a test is back at the page sooner than a user.
  const comeBack = () => page.evaluate(() => window.dispatchEvent(new Event('focus')))
  await expect
    .poll(() => comeBack().then(() => chipOf(page).getAttribute('aria-label')), { interval: 1000 })
    .toBe('Shell：BusyBox · 沙箱内')
  expect(await chipOf(page).getAttribute('data-amiss')).toBe('false')

  await agent.answerApprovals('allowed-once')
  await agent.turn([
    bash('echo 服务已启动; sleep 600', { description: '启动', wait_for: '已启动' }),
    bash('echo 你好', { description: '问候', sandbox_permissions: 'danger-full-access', justification: '需要。' }),
  ])
  await shows(page, /^BusyBox · 启动$/)
  await shows(page, /^无沙箱 · Git Bash · 问候$/)
  await shows(page.getByLabel('最新输出'), '服务已启动')
  await shows(await openChip(page), '上一条命令由 Git Bash 运行。')
  await screenshot(page, 'two-shells')
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: '结束任务' }).click()
  await shows(page, /· 已停止$/)
  await agent.setMode('danger-full-access')
  await chipShows(page, 'Git Bash · 无沙箱')
})
