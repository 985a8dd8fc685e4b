// From no BusyBox to a working one, in Chinese, with DSH on win32. The author's site is played on loopback.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchChromium, openChip, openDsh, openRow, screenshot, shows } from '../browser/browser.ts'
import { serveRelease } from '../diagnostics/install/release-server.ts'
import { bash, runNode, startDsh, USES_WINE, type Dsh } from '../support/index.ts'
import { profileFolder } from '../support/install/home.ts'

const BUSYBOX = process.env.DSH_TEST_BUSYBOX
/** Without a real one, a file that passes for it. It cannot start. */
const CONTENT = BUSYBOX ? readFileSync(BUSYBOX) : Buffer.alloc(683_520, 'MZ BusyBox v1.39 UTF-8</activeCodePage>')

let browser: Browser
let dsh: Dsh
let site: Awaited<ReturnType<typeof serveRelease>>
const lib = () => join(profileFolder(dsh.home), 'node_modules', 'dsh-shell-switch', 'lib')
const installed = () => join(dsh.home, 'shell-switch', 'bin', 'busybox.exe')

beforeAll(async () => {
  site = await serveRelease(CONTENT)
  dsh = await startDsh({ platform: 'windows', ...(USES_WINE && { codePage: 936 }) })
  pinInCode(site.release)
  const old = join(dsh.folder, 'busybox64u.exe')
  writeFileSync(old, 'MZ BusyBox v1.38.0 UTF-8</activeCodePage>')
  await dsh.restart({ config: { busyboxPath: dsh.machine.path(old) } })
  browser = await launchChromium()
})
afterAll(async () => {
  site?.close()
  await browser?.close()
  await dsh?.stop()
})

/** Nothing but the code says what is fetched, so the installed copy's is rewritten. */
function pinInCode(release: object): void {
  const files = readdirSync(lib()).filter((name) => name.endsWith('.js'))
  const [file, ...others] = files.filter((name) => readFileSync(join(lib(), name), 'utf8').includes('FRP-6354'))
  const code = readFileSync(join(lib(), file), 'utf8')
  const pinned = code.replace('RELEASES[process.arch]', JSON.stringify(release)).replaceAll('frippery.org', '127.0.0.1')
  expect([others, pinned.includes(site.release.sha256)]).toEqual([[], true])
  // It may be a hard link into pnpm's store.
  rmSync(join(lib(), file))
  writeFileSync(join(lib(), file), pinned)
}

test('the row cancels a download, tells of a 403, and takes the downloaded file in place of an old build', async () => {
  await using page = await openDsh(browser, dsh, { language: 'zh', theme: 'dark' })
  const row = await openRow(page)
  await shows(row, '早于 1.39 的版本')
  await shows(row, /GPLv2 许可.*会清空/)
  expect(site.requests).toBe(0)

  site.answer = (response) => response.write(CONTENT.subarray(0, 300 * 1024))
  await row.getByRole('button', { name: '安装 BusyBox' }).dblclick()
  await shows(row, '正在下载：300 /')
  await screenshot(page, 'install-progress')
  await page.keyboard.press('Enter')
  await shows(row, '已取消')
  expect(site.requests).toBe(1)

  for (const [message, answer] of Object.entries<typeof site.answer>({
    字节处中断: (response) => response.write(CONTENT.subarray(0, 999), () => response.socket.end()),
    这个文件更大: (response) => response.write(Buffer.concat([CONTENT, CONTENT])),
    '它的 SHA-256 是': (response) => response.end(Buffer.alloc(CONTENT.length)),
    无法连接: (response) => response.socket.destroy(),
  })) {
    site.answer = answer
    await page.keyboard.press('Enter')
    await shows(row, message)
    expect(existsSync(join(installed(), '..'))).toBe(false)
  }
  site.answer = (response) => response.writeHead(403).end()
  await page.keyboard.press('Enter')
  await shows(row, 'HTTP 403')
  expect(await row.getByRole('link').getAttribute('href')).toBe(site.release.url)
  await screenshot(page, 'install-failed')
  await page.setViewportSize({ width: 375, height: 900 })
  await row.getByRole('link').scrollIntoViewIfNeeded()
  await screenshot(page, 'install-failed-375')
  await page.setViewportSize({ width: 1280, height: 900 })

  async function choose(buffer: Buffer) {
    const chooser = page.waitForEvent('filechooser')
    await row.getByRole('button', { name: '选择已下载的文件' }).press('Enter')
    await (await chooser).setFiles({ name: 'busybox (1).exe', mimeType: 'application/octet-stream', buffer })
  }
  await choose(Buffer.alloc(5_000_000))
  await shows(row, '这个文件更大')
  expect(existsSync(join(installed(), '..'))).toBe(false)
  await choose(CONTENT)
  await shows(row, 'BusyBox 已安装')
  await row.getByRole('button', { name: '安装 BusyBox' }).waitFor({ state: 'detached' })
  expect(await row.getByRole('textbox', { name: 'BusyBox 路径' }).inputValue()).toBe('')
  await screenshot(page, 'install-done')

  rmSync(installed())
  await shows(row, '被杀毒软件清除')
})

test('the command installs it, from the site or from a file', async () => {
  const run = (...args: string[]) =>
    runNode(dsh.machine, [dsh.machine.path(join(lib(), 'cli.js')), 'install-busybox', ...args], {
      env: { DSH_HOME: dsh.machine.path(join(dsh.folder, '另一个 home')) },
    })
  site.answer = (response) => response.writeHead(403).end()
  expect(await run()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/GPLv2[^]*HTTP 403[^]*exec dsh-shell-switch install-busybox --from/),
  })
  writeFileSync(join(dsh.folder, '下载 (1).exe'), CONTENT)
  const taken = await run('--from', dsh.machine.path(join(dsh.folder, '下载 (1).exe')))
  expect(taken).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/Installed: .*另一个 home.*busybox\.exe/) })
})

if (BUSYBOX) testOneClick()
else
  process.stderr.write('Left out: "one click gives a working shell". Name a BusyBox in DSH_TEST_BUSYBOX to run it.\n')

function testOneClick() {
  test('one click gives a conversation that is already open a working shell, with no approval', async () => {
    rmSync(join(installed(), '..'), { recursive: true, force: true })
    await dsh.restart({ config: {} })
    site.answer = (response) => response.end(CONTENT)
    const workspace = join(dsh.folder, '项目')
    mkdirSync(workspace)
    const agent = await dsh.createAgent({ cwd: dsh.machine.path(workspace) })
    await using page = await openDsh(browser, dsh, { agent, language: 'zh' })
    const install = (await openChip(page)).getByRole('button', { name: '安装 BusyBox' })
    await install.waitFor()
    await screenshot(page, 'install-chip')
    await install.click()
    await shows(page, 'BusyBox 已安装')
    await page.getByRole('button', { name: /^Shell：BusyBox · 沙箱内/, includeHidden: true }).waitFor()
    const { results } = await agent.turn([bash('mkdir 文档 && echo 你好 > 文档/说明.md && grep -rn 你好 .')])
    expect(results[0].text.trim()).toBe('./文档/说明.md:1:你好')
    expect(readFileSync(join(workspace, '文档', '说明.md'), 'utf8')).toBe('你好\n')
  })
}
