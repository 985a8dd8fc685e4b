// Drives DSH's web UI in Chromium.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium, type Browser, type Locator, type Page } from 'playwright-core'
import { CACHE } from '../support/folders.ts'
import type { Agent, Dsh } from '../support/index.ts'

const CHROMIUM_VARIABLE = 'DSH_TEST_CHROMIUM'
const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe']
const ACTION_TIMEOUT_MS = 45_000

export interface PageOptions {
  language?: 'en' | 'zh'
  theme?: 'light' | 'dark'
  /** The conversation to show. */
  agent?: Agent
}

export function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const onPath = CHROMIUM_NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  const executablePath = process.env[CHROMIUM_VARIABLE] || onPath
  if (!executablePath) throw new Error(`The browser tests need Chromium: put it on PATH, or in ${CHROMIUM_VARIABLE}`)
  return chromium.launch({ executablePath })
}

/** An empty page with storage of its own. Close it, or declare it with `await using`. */
export async function newPage(browser: Browser, { language = 'en', theme = 'light' }: PageOptions = {}): Promise<Page> {
  const page = await browser.newPage({
    locale: language === 'zh' ? 'zh-CN' : 'en-US',
    colorScheme: theme,
    viewport: { width: 1280, height: 900 },
    deviceScaleFactor: 1.5,
  })
  page.setDefaultTimeout(ACTION_TIMEOUT_MS)
  return page
}

/** DSH's page, loaded and past its welcome notice. */
export async function openDsh(browser: Browser, dsh: Dsh, options: PageOptions = {}): Promise<Page> {
  await dsh.updateSettings({ welcomeNoticeVersion: '2026-08-13.1' }, 'ui-onboarding')
  const page = await newPage(browser, options)
  if (options.agent) {
    await options.agent.showInSidebar()
    const current = JSON.stringify({ sessionId: options.agent.id })
    await page.addInitScript((value) => localStorage.setItem('dsh.sessions.current', value), current)
  }
  await page.goto(dsh.url)
  await settingsButton(page).waitFor()
  return page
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
  return page.getByRole('button', { name: /^(Settings|设置)$/ })
}
