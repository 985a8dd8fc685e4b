import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { bash, runCode, startDsh, tool, type Dsh } from '../support/index.ts'
import { chipOf, launchChromium, openDsh, resetSettings, screenshot, send, shows } from './browser.ts'

let browser: Browser
let dsh: Dsh

beforeAll(async () => {
  dsh = await startDsh({ config: { runShellTool: true } })
  browser = await launchChromium()
})
beforeEach(() => resetSettings(dsh))
afterAll(async () => {
  await browser?.close()
  await dsh?.stop()
})

const cardsOf = (page: Page) => page.locator('.ssw-card')
const outcomesOf = (page: Page) => page.locator('.ssw-card-outcome').allTextContents()
const WIDER = { sandbox_permissions: 'danger-full-access', justification: 'It must.' }

test("bash has DSH's terminal card and exit pill, and ours only while commandCard is on", async () => {
  const agent = await dsh.createAgent()
  await agent.turn([bash('echo out; exit 3')])
  await using page = await openDsh(browser, dsh, { agent })
  const hostRow = page.getByRole('button', { name: 'Failed Bash Run a command' })
  await hostRow.click()
  await shows(page, /^exit code 3$/)
  expect(await cardsOf(page).count()).toBe(0)

  await dsh.updateSettings({ commandCard: true })
  await shows(cardsOf(page), /^exit code 3$/)
  expect(await hostRow.count()).toBe(0)

  await dsh.updateSettings({ commandCard: false })
  await hostRow.waitFor()
})

test('an approval prompt is granted and rejected in the page', async () => {
  await dsh.updateSettings({ commandCard: true })
  const agent = await dsh.createAgent()
  await agent.answerApprovals('ask-user')
  await agent.turn()
  const [granted, rejected] = ['granted', 'rejected'].map((name) => join(dsh.folder, name))
  const touch = (path: string) =>
    bash(`touch '${path}'`, { sandbox_permissions: 'danger-full-access', justification: `Create ${path}` })
  await using page = await openDsh(browser, dsh, { agent })
  dsh.model.script(agent.id, [touch(granted), touch(rejected), 'Both asked.'])
  await send(page, 'Create two files.')

  await shows(page, `Create ${granted}`)
  await screenshot(page, 'approval')
  expect(existsSync(granted)).toBe(false)
  await page.getByRole('button', { name: 'Allow once' }).click()
  await shows(page, `Create ${rejected}`)
  await page.getByRole('button', { name: 'Reject' }).click()
  await shows(page, 'Both asked.')

  expect([existsSync(granted), existsSync(rejected)]).toEqual([true, false])
  await shows(cardsOf(page).first(), 'Ran outside the sandbox.')
  await shows(cardsOf(page).last(), /^failed$/)
  expect(await cardsOf(page).last().getByRole('note').count()).toBe(0)
})

test('zsh has the card: colours, the directory, and output that is text, wraps and scrolls', async () => {
  await dsh.updateSettings({ dialect: 'zsh' })
  mkdirSync(join(dsh.workspace, 'sub'))
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>'
  const command = `echo '${markup}'; printf 'w%.0s' {1..400}; seq 200; exit 4 # <i>why</i>`
  const agent = await dsh.createAgent()
  await agent.turn([tool('zsh', { description: '<u>Print</u> a lot', command, workdir: 'sub' })])
  await using page = await openDsh(browser, dsh, { agent })
  const card = cardsOf(page)
  const output = card.getByLabel('Output')

  await shows(card, /^exit code 4$/)
  await shows(card, '<u>Print</u> a lot')
  await shows(card, join(dsh.workspace, 'sub'))
  expect(await card.locator('pre').first().textContent()).toBe(`$${command}`)
  expect(await output.textContent()).toMatch(new RegExp(`^${markup}\nw{400}1\n[^]*\n200\n?$`))
  expect(await card.locator('img, b, i, u').count()).toBe(0)
  const colours = await card.locator('code, code *').evaluateAll((nodes) => nodes.map((n) => getComputedStyle(n).color))
  expect(new Set(colours).size).toBeGreaterThan(3)

  const box = await output.evaluate((node: HTMLElement) => ({
    height: node.offsetHeight,
    overflowsSideways: node.scrollWidth > node.clientWidth,
  }))
  expect(box).toEqual({ height: 280, overflowsSideways: false })
  await screenshot(page, 'card-zsh')
  await output.press('End')
  await expect.poll(() => output.evaluate((node) => node.scrollTop)).toBeGreaterThan(1000)
})

test("run_shell's card notes a run outside the sandbox, and showSandboxNote hides that from the page only", async () => {
  const agent = await dsh.createAgent()
  const call = tool('run_shell', { command: 'echo "in $PWD"' })
  await agent.turn([call])
  await agent.setMode('danger-full-access')
  await agent.turn([call])
  await using page = await openDsh(browser, dsh, { agent, language: 'zh', theme: 'dark' })
  const [confined, direct] = [cardsOf(page).first(), cardsOf(page).nth(1)]

  await shows(direct.getByRole('note'), '沙箱')
  await shows(confined, '退出码 0')
  expect(await confined.getByRole('note').count()).toBe(0)
  expect((await direct.getByLabel('输出').textContent()).trim()).toBe(`in ${dsh.workspace}`)
  await screenshot(page, 'card-run-shell-zh-dark')

  await dsh.updateSettings({ showSandboxNote: false })
  await direct.getByRole('note').waitFor({ state: 'detached' })
  expect((await agent.turn([call])).results[0].text).toContain('ran on: direct (unsandboxed)')
})

test('a job and a running command claim no exit code, and a job that ends shows its own', async () => {
  await dsh.updateSettings({ commandCard: true })
  const agent = await dsh.createAgent()
  await agent.turn([bash('until [ -e go ]; do sleep 0.1; done; exit 7', { run_in_background: true })])
  await using page = await openDsh(browser, dsh, { agent })
  const turn = agent.turn([bash('sleep 600')])
  await expect
    .poll(() => outcomesOf(page))
    .toEqual([expect.stringMatching(/^background job \S+ · running$/), 'running'])
  await agent.cancel()
  await turn
  writeFileSync(join(dsh.workspace, 'go'), '')
  await expect.poll(() => outcomesOf(page)).toEqual([expect.stringMatching(/ · exit code 7$/), 'stopped'])
})

test('an approval names the folder and what the prompt hides, and a stopped run is still marked', async () => {
  await dsh.updateSettings({ commandCard: true })
  const agent = await dsh.createAgent({ preset: 'code' })
  await agent.answerApprovals('ask-user')
  await agent.turn()
  await using page = await openDsh(browser, dsh, { agent, language: 'zh' })
  await chipOf(page).waitFor()
  const { args } = bash('echo a # b\ntouch started; sleep 600', WIDER)
  dsh.model.script(agent.id, [runCode(`await tools.bash(${JSON.stringify(args)})`)])
  await send(page, 'Go.')
  await shows(page, `目录：${dsh.workspace} · 命令共 2 行，⏎ 处换行：echo a # b ⏎ touch started; sleep 600`)
  await shows(cardsOf(page), '等待审批')
  await screenshot(page, 'approval-ptc-zh')
  await page.getByRole('button', { name: '允许一次' }).click()
  await expect.poll(() => existsSync(join(dsh.workspace, 'started'))).toBe(true)
  await shows(cardsOf(page), '正在沙箱外运行。')
  await page.getByRole('button', { name: '停止生成' }).click()
  await agent.idle()
  await page.reload()
  await shows(cardsOf(page), '在沙箱外运行。')
})

test("cards come from data, and are the same after a restart, in our card and in DSH's", async () => {
  mkdirSync(join(dsh.workspace, 'deeper'))
  await dsh.updateSettings({ commandCard: true, persistent: 'always' })
  const agent = await dsh.createAgent()
  await agent.answerApprovals('allowed-once')
  await agent.turn([
    bash('echo "[stopped: x]"; exit 1', { description: 'Pretend' }),
    bash('cd deeper'),
    bash('echo "[exit code: 9]"'),
    bash('echo so far; until [ -e end ]; do sleep 0.1; done; exit 5', { description: 'Linger', timeoutMs: 1500 }),
  ])
  const stopped = agent.turn([bash('touch begun; sleep 600', { ...WIDER, workdir: dsh.workspace })])
  await expect.poll(() => existsSync(join(dsh.workspace, 'begun'))).toBe(true)
  await agent.cancel()
  await stopped
  writeFileSync(join(dsh.workspace, 'deeper', 'end'), '')
  const minimal = await dsh.createAgent({ preset: 'minimal', mode: 'danger-full-access' })
  await minimal.turn([tool('bash', { command: 'cd deeper' }), tool('bash', { command: 'pwd' })])
  await minimal.showInSidebar()

  async function expectCards(page: Page) {
    await expect
      .poll(() => outcomesOf(page))
      .toEqual([
        'exit code 1',
        'exit code 0',
        'exit code 0',
        expect.stringMatching(/^background job .* · exit code 5$/),
        'stopped',
      ])
    await shows(cardsOf(page).nth(2), '[exit code: 9]')
    await shows(cardsOf(page).nth(2), join(dsh.workspace, 'deeper'))
    await shows(cardsOf(page).nth(3).getByLabel('Output'), 'so far')
    await shows(cardsOf(page).last(), 'Ran outside the sandbox.')
    expect(await cardsOf(page).getByRole('note').count()).toBe(1)
  }
  {
    await using page = await openDsh(browser, dsh, { agent })
    await expectCards(page)
  }
  await dsh.restart()
  await using page = await openDsh(browser, dsh, { current: agent })
  await expectCards(page)
  await screenshot(page, 'cards')

  await dsh.updateSettings({ commandCard: false })
  await page.getByRole('button', { name: 'Failed Bash Linger' }).click()
  await shows(page, /^background job .* · exit code 5$/)
  await shows(page, /^so far$/)
  await shows(page, 'no sandbox · Error: tool call aborted')
  await screenshot(page, 'cards-of-dsh')

  await dsh.updateSettings({ commandCard: true })
  await using other = await openDsh(browser, dsh, { current: minimal })
  await shows(cardsOf(other).last().locator('.ssw-card-facts'), join(dsh.workspace, 'deeper'))
  await shows(cardsOf(other).last(), 'Ran outside the sandbox.')
})

test('a job that is waited for and typed into has cards for both', async () => {
  await dsh.updateSettings({ commandCard: true })
  const agent = await dsh.createAgent({ mode: 'danger-full-access' })
  const ask = bash('echo "Name?"; read -r name; echo "Hello $name"; exit 2', { interactive: true, wait_for: 'Name' })
  const answer = ({ messages }: any) => {
    const [, id] = /background job ([^\]\s]+)/.exec(messages.findLast(({ role }) => role === 'tool').text)
    return tool('job_input', { job_id: id, text: '<b>Li</b>\n', eof: true, wait_for: 'never printed' })
  }
  await agent.turn([ask, answer])
  await using page = await openDsh(browser, dsh, { agent })
  const ended = expect.stringMatching(/^background job \S+ · exit code 2$/)
  await expect.poll(() => outcomesOf(page)).toEqual([ended, ended])
  await shows(cardsOf(page).last(), '<b>Li</b>⏎')
  await shows(cardsOf(page).last().getByLabel('Output'), 'Hello <b>Li</b>')
  await shows(cardsOf(page).last(), 'Ran outside the sandbox.')
  await screenshot(page, 'card-job-input')
})
