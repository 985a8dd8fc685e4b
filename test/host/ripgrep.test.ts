import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startDsh } from '../support/index.ts'

test('a confined shell has rg, whether or not this computer has one', async () => {
  await using dsh = await startDsh()
  writeFileSync(join(dsh.workspace, '甲.txt'), '一个\n')
  const agent = await dsh.createAgent({ mode: 'workspace-write' })
  expect((await agent.bash("rg -n '^.个' -g '*.txt'; ls *.txt | xargs rg -c 一")).text).toBe('甲.txt:1:一个\n1\n')
})
