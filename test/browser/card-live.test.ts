// Commands and jobs while they run, in our card and under DSH's own row.
import { existsSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { pipeline } from 'node:stream'
import { setTimeout } from 'node:timers/promises'
import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { listen } from '../diagnostics/install/release-server.ts'
import { bash, runCode, startDsh, tool, type Agent, type Dsh } from '../support/index.ts'
import { chipOf, chipShows, launchChromium, openDsh, screenshot, send, shows, type PageOptions } from './browser.ts'

let browser: Browser
let dsh: Dsh

beforeAll(async () => {
  dsh = await startDsh()
  browser = await launchChromium()
})
afterAll(() => Promise.all([browser?.close(), dsh?.stop()]))

const WIDER = { sandbox_permissions: 'danger-full-access', justification: 'It must.' }
const BACKGROUND = { run_in_background: true }
const cardsOf = (page: Page) => page.locator('.ssw-card')
const tagsOf = (page: Page) =>
  cardsOf(page).evaluateAll((cards) =>
    cards.map((card) =>
      [...card.querySelectorAll('.ssw-card-tag, .ssw-card-outcome')]
        .map(({ textContent }) => textContent.replace(/bash-\d+/, 'N'))
        .join(' | '),
    ),
  )
const until = (name: string) => `until [ -e ${name} ]; do sleep 0.1; done`
const release = (name: string) => writeFileSync(join(dsh.workspace, name), '')
const jobIn = ({ text }: { text: string }) => /background job ([^\]\s]+)/.exec(text)[1]

async function open(agent: Agent, commandCard: boolean, options: PageOptions = {}) {
  await dsh.updateSettings({ commandCard })
  return openDsh(browser, dsh, { agent, ...options })
}

test('a job shows its output as text while it runs, and its button ends it and tells the model', async () => {
  const agent = await dsh.createAgent({ mode: 'danger-full-access' })
  const server = `trap 'echo 再见; exit 0' TERM; printf '<b>启动</b>\\r\\n10%%\\r99%%'; ${until('more')}; echo; echo 出错 >&2; ${until('never')}`
  await agent.turn([bash('echo bgout; exit 1', BACKGROUND), bash(server, { ...BACKGROUND, description: 'Serve' })])
  await using page = await open(agent, true)
  const card = cardsOf(page).last()
  await shows(cardsOf(page).first().getByLabel('Latest output'), /^bgout/)
  await expect.poll(() => card.getByLabel('Latest output').textContent()).toBe('<b>启动</b>\n99%')
  release('more')
  await shows(card.getByLabel('Latest error output'), '出错')
  await shows(card.getByRole('timer'), /^[1-9]\d* s$/)
  expect(await card.locator('b').count()).toBe(0)
  await screenshot(page, 'live-job')

  await agent.idle()
  await card.getByRole('button', { name: 'End job' }).press('Enter')
  await expect
    .poll(() => tagsOf(page))
    .toEqual(['exit code 1', 'stopped'].map((state) => `no sandbox | background job N · ${state}`))
  await shows(card.getByLabel('Latest output'), '再见')
  expect(await page.evaluate(() => document.activeElement.tagName)).toBe('SUMMARY')
  await expect.poll(() => JSON.stringify(dsh.model.requests.at(-1).messages)).toContain('by the user')

  const { results } = await agent.turn([bash(server, { wait_for: '启动' })])
  await agent.turn([tool('job_kill', { job_id: jobIn(results[0]) })])
  await expect.poll(async () => (await tagsOf(page)).at(2)).toBe('no sandbox | matched | background job N · stopped')
})

test.each([true, false])(
  'a command shows its output so far, and keeps it when stopped (our card: %s)',
  async (isOurs) => {
    const agent = await dsh.createAgent()
    await agent.turn()
    await using page = await open(agent, isOurs)
    const turn = agent.turn([bash('echo first; sleep 600'), bash('echo par""tial; sleep 600')])
    await shows(page.getByLabel('Latest output'), 'first')
    await page.getByRole('button', { name: 'End command' }).click()
    await shows(page.getByLabel('Latest output'), 'partial')
    await screenshot(page, `live-command-${isOurs}`)
    await page.getByRole('button', { name: 'Stop generating' }).click()
    expect((await turn).results[0].text).toContain('[stopped: by the user]')
    await page.reload()
    if (!isOurs) await page.getByRole('button', { name: /tool call aborted/ }).click()
    await shows(page, /^partial$/m)
  },
)

test('each wait says what it was for and how it ended, in Chinese, in both cards and at 375 px', async () => {
  const agent = await dsh.createAgent()
  const { results } = await agent.turn([
    bash('echo 就绪; sleep 600', { wait_for: '就绪', description: '启动开发服务器' }),
    bash('echo 编译中; sleep 600', { wait_for: '<i>完成</i>', timeoutMs: 500 }),
    bash('echo 别的', { wait_for: 'ready' }),
    bash('echo ready', { wait_for: 'ready' }),
  ])
  await agent.turn([tool('job_input', { job_id: jobIn(results[0]), wait_for: '重载', timeout_ms: 300 })])
  await using page = await open(agent, true, { language: 'zh', theme: 'dark', width: 375 })
  const waits = [
    '等待 就绪 · 已匹配。',
    '等待 <i>完成</i> · 等待时间已到，没有匹配。',
    '等待 ready · 命令在出现匹配之前就结束了。',
    '等待 ready · 已匹配。',
    '等待 重载 · 等待时间已到，没有匹配。',
  ]
  const shown = () => page.locator('.ssw-card-wait').allTextContents()
  await expect.poll(shown).toEqual(waits)
  const [matched, unmatched] = ['已匹配', '未匹配'].map((tag) => `${tag} | 后台任务 N · 运行中`)
  await expect
    .poll(() => tagsOf(page))
    .toEqual([matched, unmatched, '未匹配 | 退出码 0', '已匹配 | 退出码 0', unmatched])
  expect((await cardsOf(page).allTextContents()).join()).not.toMatch(/wait_for|still running|status/)
  const sticksOut = (cards: Element[]) => cards.filter((card) => card.scrollWidth > card.clientWidth).length
  expect(await cardsOf(page).evaluateAll(sticksOut)).toBe(0)
  await screenshot(page, 'waits-375-zh-dark')
  await dsh.updateSettings({ commandCard: false })
  await expect.poll(() => cardsOf(page).count()).toBe(1)
  await expect.poll(shown).toEqual(waits)
  await screenshot(page, 'waits-of-dsh-375-zh-dark')
})

test('a call of job_input that is cancelled, rejected or wrong does not speak for its job', async () => {
  const agent = await dsh.createAgent()
  await agent.answerApprovals('allowed-once')
  const { results } = await agent.turn([bash('echo up; cat', { ...WIDER, ...BACKGROUND, interactive: true })])
  const input = (args: object) => tool('job_input', { job_id: jobIn(results[0]), ...args })
  await agent.answerApprovals('rejected')
  await using page = await open(agent, true)
  const turn = agent.turn([input({ wait_for: '(' }), input({ text: '\x03' }), input({ wait_for: 'never' })])
  await shows(cardsOf(page).last(), 'Waiting for never')
  await shows(cardsOf(page).last().getByLabel('Latest output'), 'up')
  await agent.cancel()
  await turn
  const tags = (state: string) =>
    ['no sandbox', 'call failed', 'call failed', 'call cancelled'].map((tag) => `${tag} | background job N · ${state}`)
  await expect.poll(() => tagsOf(page)).toEqual(tags('running'))
  await shows(cardsOf(page).nth(2), /^\^C$/)
  expect(await page.locator('.ssw-card-outcome[data-failed=true]').count()).toBe(0)
  await screenshot(page, 'job-input-fates')
  await cardsOf(page).last().getByRole('button', { name: 'End job' }).click()
  await expect.poll(() => tagsOf(page)).toEqual(tags('stopped'))
})

test("a long script that awaits approval can be read whole, also where DSH's row would cut it", async () => {
  const agent = await dsh.createAgent()
  await agent.answerApprovals('ask-user')
  await agent.turn()
  await using page = await open(agent, false)
  const script = `${'echo a line of this long script\n'.repeat(90)}# ${'harmless '.repeat(30)}\necho the-last-line`
  dsh.model.script(agent.id, [bash(script, { ...WIDER, ...BACKGROUND })])
  await send(page, 'Go.')
  await shows(cardsOf(page), 'waiting for approval')
  expect(await cardsOf(page).locator('code').textContent()).toBe(script)
  await screenshot(page, 'approval-long')
  await page.getByRole('button', { name: 'Reject' }).click()
  await cardsOf(page).waitFor({ state: 'detached' })
})

test("under DSH's row, a command that a message moved to the background shows why, and later its last lines", async () => {
  await dsh.updateSettings({ persistent: 'always' })
  const agent = await dsh.createAgent()
  await agent.turn()
  await dsh.updateSettings({ persistent: 'auto' })
  await using page = await open(agent, false)
  const turn = agent.turn([bash(`seq 300; ${until('fail')}; echo 最后一行 >&2; exit 3`, { description: 'Build' })])
  const latest = page.getByLabel('Latest output')
  await shows(latest, /300/)
  // The view is at the end, where a reversed column has no offset.
  expect(await latest.evaluate((node) => [node.scrollTop, node.scrollHeight > node.clientHeight])).toEqual([0, true])
  await agent.steer('One more thing.')
  await turn
  await shows(page, 'The wait ended because you sent a message.')
  release('fail')
  await shows(page, /^background job \S+ · exit code 3$/)
  const row = page.locator('.ssw-host-row')
  await row.getByRole('button', { name: /Build/ }).press('Enter')
  await row.getByText('最后一行', { exact: true }).scrollIntoViewIfNeeded()
  await screenshot(page, 'steered-job-of-dsh')
  expect(await row.innerText()).not.toContain('still running')
})

test('inside a program, job_input has its label, its wait and the state of its job', async () => {
  const agent = await dsh.createAgent({ preset: 'code' })
  await agent.turn([
    runCode(`const { jobId } = await tools.bash({ command: 'read -r x; echo "got $x"; sleep 600', description: 'Ask', interactive: true, run_in_background: true })
      await tools.job_input({ job_id: jobId, text: '是\\n', wait_for: 'got' })`),
  ])
  await using page = await open(agent, true)
  await expect.poll(() => tagsOf(page)).toEqual(['background job N · running', 'matched | background job N · running'])
  await shows(cardsOf(page).last().locator('summary'), 'read -r x')
  expect((await cardsOf(page).last().getByLabel('Output').textContent()).trim()).toBe('got 是')
})

test('a flood among fifty cards is bounded, and a page that is hidden or idle asks for nothing', async () => {
  const agent = await dsh.createAgent({ preset: 'code' })
  const flood = { command: 'yes 一行很长的输出 | cat -n', description: 'Flood', run_in_background: true }
  await agent.turn([
    runCode(`for (let i = 0; i < 49; i++) await tools.bash({ command: 'echo ' + i, description: 'Count' })`),
  ])
  await using page = await open(agent, true)
  await expect.poll(() => tagsOf(page)).toEqual(Array(49).fill('exit code 0'))
  const [requests, sizes] = [[] as number[], [] as number[]]
  page.on('request', (request) => request.url().includes('/shell-switch/') && requests.push(Date.now()))
  page.on(
    'response',
    (response) =>
      response.url().endsWith('/live') &&
      response.body().then(
        ({ length }) => sizes.push(length),
        () => {},
      ),
  )
  async function requestsAtRest() {
    await setTimeout(1000)
    requests.length = 0
    await setTimeout(2500)
    return requests.length
  }
  const setHidden = (value: boolean) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, 'hidden', { value: hidden, configurable: true })
      document.dispatchEvent(new Event('visibilitychange'))
    }, value)

  await agent.turn([runCode(`await tools.bash(${JSON.stringify(flood)})`)])
  await expect.poll(() => sizes.filter((size) => size > 4000).length).toBeGreaterThan(4)
  expect(Math.max(...sizes)).toBeLessThan(20_000)
  await setHidden(true)
  expect(await requestsAtRest()).toBe(0)
  await setHidden(false)
  await cardsOf(page).last().getByRole('button', { name: 'End job' }).click()
  await shows(cardsOf(page).last(), /· stopped$/)
  await agent.idle()
  await expect.poll(requestsAtRest).toBe(0)
})

test('after DSH dies, the mark of no sandbox is there and first, and what is gone is said to be gone', async () => {
  const agent = await dsh.createAgent()
  await agent.answerApprovals('allowed-once')
  const description = 'Describe this at such length that no window has room for all of it. '.repeat(4)
  await agent.turn([bash('seq 100000', { ...WIDER, description }), bash('echo later', BACKGROUND)])
  await agent.idle()
  {
    await using page = await open(agent, true)
    await shows(cardsOf(page).first(), 'full output: ')
    await shows(cardsOf(page).last(), /^later/)
    expect(await page.locator('.ssw-card-remark').count()).toBe(0)
    dsh.model.script(agent.id, [bash(`touch begun; ${until('over')}`, WIDER)])
    await send(page, 'Go on.')
    await expect.poll(() => existsSync(join(dsh.workspace, 'begun'))).toBe(true)
    await shows(cardsOf(page).last(), 'Runs outside the sandbox.')
  }
  await dsh.kill()
  await dsh.restart()
  release('over')
  // The files of a DSH that died go when the next one is written.
  await (await dsh.createAgent()).bash('seq 100000')
  await using page = await openDsh(browser, dsh, { current: agent })
  await chipOf(page).waitFor()
  await expect
    .poll(() => tagsOf(page))
    .toEqual([
      'no sandbox | exit code 0',
      'background job N · exit code 0',
      'no sandbox | interrupted, outcome unknown',
    ])
  await shows(cardsOf(page).first(), 'The file with the full output no longer exists.')
  await shows(cardsOf(page).nth(1), "This job's output is no longer kept.")
  await screenshot(page, 'after-restart')

  await dsh.updateSettings({ commandCard: false })
  await expect
    .poll(() =>
      page
        .locator('.ssw-host-row')
        .getByText(/^no sandbox · /)
        .count(),
    )
    .toBe(2)
  await shows(page, 'The file with the full output no longer exists.')
  await screenshot(page, 'after-restart-of-dsh')
})

test('a page that stays open while DSH restarts says that it does not know, and then what is true', async () => {
  // DSH gets a new port at each start, and a user's keeps its own.
  const door = createServer((socket) => {
    const port = URL.parse(dsh.url)?.port
    if (port) pipeline(socket, connect(Number(port), '127.0.0.1'), socket, () => {})
    else socket.destroy()
  })
  onTestFinished(() => void door.close())
  const agent = await dsh.createAgent()
  await agent.command('/deep on')
  await agent.turn([bash(until('never'), BACKGROUND)])
  await using page = await open(agent, true, { host: await listen(door) })
  dsh.model.script(agent.id, [bash(`echo 前台; ${until('never')}`)])
  await send(page, 'Go.')
  await shows(page.getByLabel('Latest output'), '前台')

  await dsh.shutDown()
  await shows(cardsOf(page), 'state unknown')
  await expect.poll(async () => (await tagsOf(page)).join()).not.toContain('running')
  await dsh.restart()
  await expect
    .poll(() => tagsOf(page), { timeout: 90_000 })
    .toEqual(['background job N · stopped', expect.stringMatching(/^(interrupted|stopped)/)])

  dsh.model.script(agent.id, [bash(`echo 之后; ${until('never')}`, BACKGROUND)])
  await send(page, 'Again.')
  await shows(cardsOf(page).nth(2).getByLabel('Latest output'), '之后')
  await page.getByRole('group', { name: 'Deep mode' }).waitFor()
  await agent.setMode('danger-full-access')
  await chipShows(page, 'bash · no sandbox')
})
