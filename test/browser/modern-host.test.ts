// The built browser half on doubles of DSH 0.2 and of Windows.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { GIT_BASH, MSYS2_BASH, statusHost } from '../diagnostics/status/status-host.ts'
import { profileFolder, templateHome } from '../support/install/home.ts'
import { packedPlugin } from '../support/index.ts'
import { chipShows, launchChromium, openChip, newPage, rowOf, screenshot, shows } from './browser.ts'

/** Every request is answered by the test, so nothing listens here. DSH 0.2 can be served under such a prefix. */
const BASE = 'http://localhost/prefix/'

let browser: Browser
let scripts: string[]

beforeAll(async () => {
  const entryPoints = [join(import.meta.dirname, 'modern-page.tsx')]
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, jsx: 'automatic' })
  const installed = join(profileFolder(await templateHome([await packedPlugin()])), 'node_modules', 'dsh-shell-switch')
  scripts = [outputFiles[0].text, readFileSync(join(installed, 'lib', 'client.js'), 'utf8')]
  browser = await launchChromium()
})
afterAll(() => browser?.close())

async function open({ form, globals, hook, ...options }: any = {}) {
  const { host, windows, addHook } = await statusHost({ generation: '0.2', ...options })
  if (hook) addHook(hook)
  const page = await newPage(browser)
  onTestFinished(() => page.close())
  const saved = () => host.settings.view('shell-switch')
  const faults = { write: undefined as 'refused' | 'offline' | undefined }

  await page.exposeFunction('hostSnapshot', () => ({ status: 'ready', writable: true, value: saved(), ...form }))
  await page.exposeFunction('hostWrite', async (key: string, value: unknown) => {
    if (faults.write === 'offline') throw new Error('connection lost')
    if (!faults.write) await host.settings.update('shell-switch', { [key]: value })
    return !faults.write
  })
  await page.route('**', async (route) => {
    const request = route.request()
    if (request.url() === BASE) return route.fulfill({ contentType: 'text/html', body: '<body style="width:560px">' })
    const response = await host.fetch(request.url().replace(BASE, '/'), { method: 'POST', body: request.postData() })
    const status = request.url().startsWith(BASE) ? response.status : 404
    await route.fulfill({ status, body: await response.text() })
  })
  await page.goto(BASE)
  await page.evaluate((values) => Object.assign(window, values) && undefined, globals)
  for (const content of scripts) await page.addScriptTag({ content })
  await page.waitForFunction('window.hasBooted')

  const row = rowOf(page)
  return {
    host,
    page,
    row,
    windows,
    faults,
    saved,
    menu: row.getByRole('combobox', { name: 'Terminal tool' }),
    path: row.getByRole('textbox', { name: 'Path of bash' }),
    press: (name: string) => row.getByRole('button', { name }).click(),
    showToolCall: (props: object) => page.evaluate((each) => (window as any).showToolCall(each), props),
  }
}

test('on Windows the row explains the approval, and saves through configForms', async () => {
  const { row, menu, path, press, saved } = await open()
  await shows(row, /Under Workspace Write, Git Bash .* needs approval .* PowerShell stays available/)
  expect(await menu.locator('option:disabled').allTextContents()).toEqual(['Zsh (macOS and Linux only)'])
  await press('Discover')
  await shows(row, 'Found 2')
  expect(await path.inputValue()).toBe(GIT_BASH)
  expect(saved()).toMatchObject({ bashPath: GIT_BASH, bashCandidates: [GIT_BASH, MSYS2_BASH] })
  await screenshot(row, 'row-without-theme')
})

test('the row joins the permissions group where there is one, and names the modes as the page does', async () => {
  const { page, row } = await open({ globals: { hasGroups: true, modeNames: { 'preset.fullAccess': '完全权限' } } })
  await shows(row, 'Choose 完全权限 to use it')
  expect(await page.locator('[data-slot]:has(.ssw-row)').getAttribute('data-slot')).toContain('permissions')
})

test("WSL's distributions are listed, with a saved one that has gone", async () => {
  const { row, saved } = await open({ config: { dialect: 'wsl', wslDistribution: 'Arch' } })
  const list = row.getByRole('combobox', { name: 'Distribution' })
  await expect
    .poll(() => list.locator('option').allTextContents())
    .toEqual(['Default distribution', 'Ubuntu', 'Debian', 'Arch (not installed)'])
  await list.selectOption('Debian')
  await shows(row, 'WSL bash (Debian)')
  expect(saved().wslDistribution).toBe('Debian')
})

test('with no bash, Discover says what to install and keeps what was typed', async () => {
  const { row, path, press } = await open({ bashes: [], config: { dialect: 'bash' } })
  await path.fill('D:\\half')
  await press('Discover')
  await shows(row, /^No Git Bash was found\. Install Git for Windows/)
  expect(await path.inputValue()).toBe('D:\\half')
})

test('Test shows the error of a shell that crashes, until the choice changes', async () => {
  const { row, menu, windows, press } = await open()
  windows.shellsCrash = true
  await press('Test')
  await shows(row, 'fatal error - CreateFileMapping')
  expect([...new Set(windows.started)]).toEqual([GIT_BASH])
  windows.shellsCrash = false
  await menu.selectOption('wsl')
  await expect.poll(() => row.getByText('fatal error').count()).toBe(0)
})

test.each([
  ['refused', 'DSH did not save this change. Try again.'],
  ['offline', 'DSH did not save this change (connection lost). Try again.'],
] as const)('a save that is %s is shown, and loses nothing typed', async (fault, message) => {
  const { row, path, faults, saved } = await open()
  faults.write = fault
  await path.fill(MSYS2_BASH)
  await path.press('Enter')
  await shows(row, message)
  expect(await path.inputValue()).toBe(MSYS2_BASH)

  faults.write = undefined
  await path.press('Enter')
  await row.getByText(message).waitFor({ state: 'detached' })
  expect(saved().bashPath).toBe(MSYS2_BASH)
})

test.each([
  [{ writable: false }, 'These settings are read-only'],
  [{ status: 'unavailable' }, 'DSH does not offer these settings to this page'],
])('settings that are %j grey the row and say why', async (form, message) => {
  const { row } = await open({ form })
  await shows(row, message)
  await shows(row, 'New conversations')
  await expect
    .poll(() => row.locator(':is(input, select, textarea, button):enabled').allTextContents())
    .toEqual(['Install BusyBox', 'Test', 'Run checks'])
})

test('a hook that the swap silences is warned of, unless PowerShell is chosen', async () => {
  const { row, menu } = await open({ hook: 'pwsh' })
  await menu.selectOption('Git Bash')
  await shows(row, 'Change its matcher to "pwsh|bash".')
  await menu.selectOption("PowerShell (DSH's own)")
  await shows(row, "DSH's own shell tool is chosen.")
  expect(await row.getByText('matcher').count()).toBe(0)
})

test('an unsupported host shows the reason', async () => {
  const { row } = await open({ without: ['subprocess'] })
  await expect.poll(() => row.getByRole('status').textContent()).toContain('not supported: it lacks subprocess')
})

test('a host that serves no routes is reported', async () => {
  const { row } = await open({ without: ['connection'] })
  await expect.poll(() => row.getByRole('status').textContent()).toContain('did not answer (HTTP 404)')
})

test('a dialect that is not understood shows no choice, so that any choice mends it', async () => {
  const { row, menu, saved } = await open({ config: { dialect: 'fish', prestart: 'maybe' } })
  await shows(row, /DSH's own tool\. “Terminal tool” must be one of/)
  await shows(row, '“Start the shell ahead” must be true or false, not "maybe".')
  expect(await menu.locator('option:checked').textContent()).toBe('Choose…')
  await menu.selectOption('auto')
  await shows(row, 'Git Bash (')
  expect(saved().dialect).toBe('auto')
})

test('a part that cannot load stops neither the page nor the other parts', async () => {
  const { row } = await open({ globals: { brokenSlot: 'tool.call.toolview' }, config: { commandCard: true } })
  await expect.poll(() => row.getByRole('status').textContent()).toContain('New conversations')
})

test('the card follows the phases of a call, and shows unknown props as plain text', async () => {
  const { page, showToolCall } = await open({ config: { commandCard: true } })
  const argsRaw = JSON.stringify({ description: 'List', command: 'Get-ChildItem $HOME' })
  const block = {
    kind: 'tool-result',
    call: { argsRaw },
    content: [{ type: 'text', text: '<b>x</b>\n[exit code: 2]' }],
  }

  await showToolCall({ toolName: 'pwsh', phase: 'preparing', block: { phase: 'preparing' } })
  await shows(page, 'running')
  await showToolCall({ toolName: 'pwsh', phase: 'start', block: { phase: 'start', argsRaw } })
  expect(await page.locator('code .hljs-built_in').textContent()).toBe('Get-ChildItem')
  await showToolCall({ toolName: 'pwsh', phase: 'result', block })
  await shows(page, /^exit code 2$/)

  await showToolCall({ toolName: 'pwsh', phase: 'replayed', block })
  await expect.poll(() => page.getByLabel('Output').textContent()).toBe(`${argsRaw}\n<b>x</b>\n[exit code: 2]`)
  expect(await page.locator('main :is(b, code)').count()).toBe(0)
})

test('the chip needs only the id of its conversation', async () => {
  const { host, page, showToolCall } = await open({ mode: 'danger-full-access' })
  await showToolCall({ slot: 'conversation.input.left', sessionId: (await host.createAgent()).id })
  await chipShows(page, 'Git Bash · no sandbox')
  const panel = await openChip(page)
  await panel.getByRole('menuitemradio', { name: 'BusyBox' }).click()
  await shows(panel.getByRole('alert'), 'BusyBox')
  await panel.getByRole('menuitemradio', { name: 'WSL' }).click()
  await chipShows(page, 'WSL bash · no sandbox')
  expect(await panel.isVisible()).toBe(false)
})

test('a downloaded BusyBox reaches the installer whole', async () => {
  const { host, row, page } = await open()
  // A failure brings up the choice of a file. This one needs no network.
  await host.fetch('/api/shell-switch/busybox', { method: 'POST', body: '{"file":""}' })
  await host.settings.update('shell-switch', { dialect: 'busybox' })
  await page.evaluate(() => window.dispatchEvent(new Event('focus')))
  const bytes = Number(/of the (\d+) bytes/.exec(await row.getByText(/only 0 of/).innerText())[1])
  const buffer = Buffer.from(Array.from({ length: bytes }, (_, index) => index % 251))
  const chooser = page.waitForEvent('filechooser')
  await row.getByRole('button', { name: 'Choose the downloaded file' }).click()
  await (await chooser).setFiles({ name: 'busybox.exe', mimeType: 'application/octet-stream', buffer })
  const hash = createHash('sha256').update(buffer).digest('hex')
  await expect.poll(() => row.innerText()).toContain(`its SHA-256 is ${hash}`)
})
