import { expect, test } from 'vitest'
import { realShell } from '../shell/real-shells.ts'

test('a failure gets one note, after its own output and ahead of the exit marker; a success gets none', async () => {
  const { run } = await realShell('bash')
  expect((await run('echo out; true 2>$null')).text).toMatch(
    /^out\n\[stderr\]\n.*ambiguous redirect\n\[note: .*`2>\/dev\/null`\]\n\[exit code: 1\]$/,
  )
  expect((await run('true 2>$null; true')).text).not.toContain('[note')
})
