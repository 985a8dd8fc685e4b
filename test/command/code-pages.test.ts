import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { realShell } from '../shell/real-shells.ts'

test('a printed file in the code page gets a note, and nothing else does', async () => {
  const { run, home } = await realShell('bash', { outputEncoding: 'gbk' })
  const gbk = Buffer.from('bfe2b4e6b2bbd7e30a', 'hex')
  writeFileSync(join(home, 'gbk'), gbk)
  writeFileSync(join(home, 'binary'), Buffer.concat([gbk, Buffer.from([0, 0, 0, 1])]))
  writeFileSync(join(home, 'utf8'), '库存不足\n')
  writeFileSync(join(home, 'program'), '#!/bin/sh\ncat gbk', { mode: 0o755 })
  for (const command of ['cat gbk', 'cd . && ls && head -n 5 gbk 2>/dev/null | nl', 'sed -n 1p <gbk'])
    expect((await run(command)).text, command).toMatch(/库存不足\n\[note: .*`iconv -f gbk -t utf-8 FILE`.*\]$/)
  for (const command of ['cat utf8', 'head -c 8 utf8', 'cat binary', './program | cat', 'iconv -t gbk -f utf-8 utf8'])
    expect((await run(command)).text, command).not.toContain('[note')
})
