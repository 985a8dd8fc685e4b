// Takes the pictures in docs/images, of DSH in the Wine lab: node scripts/with-node.mjs node test/browser/readme-images.ts
import { join } from 'node:path'
import type { Locator, Page } from 'playwright-core'
import { installBusybox } from '../support/busybox.ts'
import { removeFolder, ROOT } from '../support/folders.ts'
import { bash, startDsh } from '../support/index.ts'
import { chipOf, launchChromium, openChip, openDsh, openRow, shows } from './browser.ts'

/** The smallest picture that holds all the parts. */
async function take(page: Page, name: string, parts: Locator[], margin = 12): Promise<void> {
  await page.mouse.move(0, 0)
  const boxes = await Promise.all(parts.map((part) => part.boundingBox()))
  const [x, y] = [Math.min(...boxes.map((box) => box.x)) - margin, Math.min(...boxes.map((box) => box.y)) - margin]
  const width = Math.max(...boxes.map((box) => box.x + box.width)) + margin - x
  const height = Math.max(...boxes.map((box) => box.y + box.height)) + margin - y
  await page.screenshot({ path: join(ROOT, 'docs', 'images', `${name}.png`), clip: { x, y, width, height } })
}

await using dsh = await startDsh({
  platform: 'windows',
  permissionMode: 'danger-full-access',
  config: { commandCard: true },
})
// A folder whose name reads well in a picture. The lab's drive is shared, so it must go again.
const tools = dsh.machine.localPath('C:\\tools')
process.on('exit', () => removeFolder(tools))
if (!(await installBusybox(dsh, tools))) throw new Error('The pictures show BusyBox: name one in DSH_TEST_BUSYBOX.')
await using browser = await launchChromium()

for (const language of ['en', 'zh'] as const) {
  const agent = await dsh.createAgent({ mode: 'workspace-write' })
  await using page = await openDsh(browser, dsh, { agent, language })
  const panel = await openChip(page)
  const send = page.getByRole('button', { name: /^(Send message|发送消息)$/ })
  await take(
    page,
    language === 'en' ? 'chip' : 'chip.zh',
    [panel, page.locator('textarea').last(), chipOf(page), send],
    20,
  )
}

const agent = await dsh.createAgent({ mode: 'workspace-write' })
await agent.answerApprovals('allowed-once')
const unconfined = { sandbox_permissions: 'danger-full-access', justification: 'It needs real bash.' }
await agent.turn([
  bash('type -P bash node rustc', { description: 'Find the tools', ...unconfined }),
  bash('echo "listening on port 3000"; sleep 600', { description: 'Start a server', wait_for: 'listening' }),
])
await using page = await openDsh(browser, dsh, { agent })
await shows(page, /· running$/)
await take(page, 'cards', await page.locator('.ssw-card').all())

const row = await openRow(page)
await row.getByRole('button', { name: 'Test' }).click()
await shows(row, 'answered in')
await take(page, 'settings-row', [page.getByRole('dialog').getByRole('button').first(), row])
