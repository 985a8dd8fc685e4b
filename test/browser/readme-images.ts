// Takes the pictures in docs/images, of DSH in the Wine lab: node scripts/with-node.mjs node test/browser/readme-images.ts
import { join } from 'node:path'
import { ROOT } from '../support/folders.ts'
import { startDsh } from '../support/index.ts'
import { launchChromium, openDsh, openRow, shows } from './browser.ts'

const PICTURES = [
  { language: 'en', file: 'settings-row.png', discover: 'Discover', test: 'Test', answered: 'answered in' },
  { language: 'zh', file: 'settings-row.zh.png', discover: '自动发现', test: '测试', answered: '已响应' },
] as const

await using dsh = await startDsh({
  platform: 'windows',
  permissionMode: 'danger-full-access',
  config: { dialect: 'bash' },
})
await using browser = await launchChromium()

for (const { language, file, discover, test, answered } of PICTURES) {
  await using page = await openDsh(browser, dsh, { language })
  const row = await openRow(page)
  await row.getByRole('button', { name: discover }).click()
  await shows(row, /Found|找到/)
  await row.getByRole('button', { name: test }).click()
  await shows(row, answered)
  await page.mouse.move(0, 0)
  const [dialog, ours] = [await page.getByRole('dialog').boundingBox(), await row.boundingBox()]
  // Inside the dialog's round corners, and down to the end of the row.
  const clip = { x: dialog.x + 8, y: dialog.y + 8, width: dialog.width - 16, height: ours.y + ours.height - dialog.y }
  await page.screenshot({ path: join(ROOT, 'docs', 'images', file), clip })
}
