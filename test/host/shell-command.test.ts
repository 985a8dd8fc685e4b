import { expect, test } from 'vitest'
import { startDsh } from '../support/index.ts'

test('/shell shows the shell of its own conversation, not the current setting', async () => {
  await using dsh = await startDsh({ config: { dialect: 'bash' }, permissionMode: 'danger-full-access' })
  const older = await dsh.createAgent()
  await older.turn()
  await dsh.updateSettings({ dialect: 'host' })
  const newer = await dsh.createAgent()

  expect(await older.command('/shell')).toMatchObject({
    kind: 'success',
    text: expect.stringMatching(/^Shell: .*bash\nPath: (.*bash.*)\nPermission: Full access\nWhy: .*\(\1\)\.$/i),
  })
  expect((await newer.command('/shell')).text).toMatch(/^Shell: DSH's own tool\n[^]*Why: .* is chosen\.\nSource: /)
})
