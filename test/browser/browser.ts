// Drives DSH's web UI in Chromium.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { chromium, type Browser, type Locator, type Page } from 'playwright-core'
import { CACHE } from '../support/folders.ts'
import type { Agent, Dsh } from '../support/index.ts'

const CHROMIUM_VARIABLE = 'DSH_TEST_CHROMIUM'
const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe']
const ACTION_TIMEOUT_MS = 45_000

export interface PageOptions {
  language?: 'en' | 'zh'
  theme?: 'light' | 'dark'
  width?: number
  /** Another address that leads to DSH, such as `127.0.0.1:8080`. */
  host?: string
  /** The conversation to show. */
  agent?: Agent
  /** The same, for one that is in the sidebar already. DSH need not have it open. */
  current?: Agent
}

export function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const onPath = CHROMIUM_NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  const executablePath = process.env[CHROMIUM_VARIABLE] || onPath
  if (!executablePath) throw new Error(`The browser tests need Chromium: put it on PATH, or in ${CHROMIUM_VARIABLE}`)
  return chromium.launch({ executablePath })
}

/** An empty page with storage of its own. Close it, or declare it with `await using`. */
export async function newPage(
  browser: Browser,
  { language = 'en', theme = 'light', width = 1280 }: PageOptions = {},
): Promise<Page> {
  const page = await browser.newPage({
    locale: language === 'zh' ? 'zh-CN' : 'en-US',
    colorScheme: theme,
    viewport: { width, height: 900 },
    deviceScaleFactor: 1.5,
  })
  page.setDefaultTimeout(ACTION_TIMEOUT_MS)
  return page
}

/** DSH's page, loaded and past its welcome notice. */
export async function openDsh(browser: Browser, dsh: Dsh, options: PageOptions = {}): Promise<Page> {
  await saveSettings(dsh, { welcomeNoticeVersion: '2026-08-13.1' }, 'ui-onboarding')
  const page = await newPage(browser, options)
  await options.agent?.showInSidebar()
  const sessionId = (options.agent ?? options.current)?.id
  if (sessionId) {
    const current = JSON.stringify({ sessionId })
    await page.addInitScript((value) => localStorage.setItem('dsh.sessions.current', value), current)
  }
  await page.goto(Object.assign(new URL(dsh.url), options.host && { host: options.host }).href)
  await settingsButton(page).waitFor()
  return page
}

/** On win32 DSH's save fails while anything has its settings file open. */
export async function saveSettings(dsh: Dsh, values: object, namespace: string, attempts = 20): Promise<void> {
  try {
    await dsh.updateSettings(values, namespace)
  } catch (error) {
    if (attempts === 1 || !String(error).includes('EPERM')) throw error
    await setTimeout(250)
    await saveSettings(dsh, values, namespace, attempts - 1)
  }
}

/** Forgets what earlier tests saved. */
export function resetSettings(dsh: Dsh): Promise<void> {
  return dsh.evaluate(async (ctx) => {
    for (const namespace of ['shell-switch', 'permission']) await ctx.get('settings').replace(namespace, {})
  })
}

/** Opens Settings → General, and gives this plugin's row. */
export async function openRow(page: Page): Promise<Locator> {
  await settingsButton(page).click()
  const row = rowOf(page)
  await row.waitFor()
  return row
}

export function rowOf(page: Page): Locator {
  return page.getByRole('group', { name: /^(Terminal tool|终端工具)$/ })
}

export function chipOf(page: Page): Locator {
  return page.getByRole('button', { name: /^Shell[:：]/ })
}

/** Waits until the chip reads so. */
export function chipShows(page: Page, label: string): Promise<void> {
  return page.getByRole('button', { name: new RegExp(`^Shell(: |：)${label}$`) }).waitFor()
}

/** Opens the chip, and gives its panel. */
export async function openChip(page: Page): Promise<Locator> {
  await chipOf(page).click()
  return page.getByRole('group', { name: /^(This conversation's shell|此会话的 shell)$/ })
}

/** Types a message into the composer and sends it. */
export async function send(page: Page, message: string): Promise<void> {
  const composer = page.locator('textarea').last()
  await composer.fill(message)
  await composer.press('Enter')
}

/** Waits until `scope` shows this text. */
export function shows(scope: Page | Locator, text: string | RegExp): Promise<void> {
  return scope.getByText(text).filter({ visible: true }).first().waitFor()
}

/** Saves a picture under .cache/screenshots, for people to look at. */
export async function screenshot(target: Page | Locator, name: string): Promise<void> {
  await target.screenshot({ path: join(CACHE, 'screenshots', `${name}.png`), animations: 'disabled' })
}

function settingsButton(page: Page): Locator {
  // In a narrow window it has only its icon.
  return page.locator('[data-slot="sidebar.settings"] button[aria-haspopup="dialog"]')
}
