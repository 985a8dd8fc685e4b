import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../support/folders.ts'
import { startDsh } from '../support/index.ts'

test('a shell has rg, whether or not this computer has one', async () => {
  await using dsh = await startDsh()
  writeFileSync(join(dsh.workspace, '甲.txt'), '一个\n')
  // The sandbox hides /tmp, and with it the DSH of a checkout that lies there.
  const agent = await dsh.createAgent({ mode: ROOT.startsWith('/tmp/') ? 'danger-full-access' : 'workspace-write' })
  expect((await agent.bash("rg -n '^.个' -g '*.txt'; ls *.txt | xargs rg -c 一")).text).toBe('甲.txt:1:一个\n1\n')
})
