import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { CHILD_STILL_RUNNING } from '../../src/shell/execution.ts'
import { watchNewProcesses } from '../../src/shell/linux-processes.ts'
import { realShell } from './real-shells.ts'

describe.skipIf(process.platform !== 'linux')('a plain command', () => {
  test.each(['bash', 'busybox'])(
    'in %s still gives what a child prints late, and tells of one that stays',
    async (name) => {
      const { run, home } = await realShell(name)
      writeFileSync(join(home, 'late'), '#!/bin/sh\n(while kill -0 $1; do :; done 2>&-; echo late) &\n', {
        mode: 0o755,
      })
      writeFileSync(join(home, 'stays'), '#!/bin/sh\nsleep 600 &\n', { mode: 0o755 })
      expect((await run('./late $$; echo early')).text).toBe('early\nlate\n')
      expect((await run('./stays; false')).value).toMatchObject({ exitCode: 1, notes: [CHILD_STILL_RUNNING] })
    },
  )

  test('hands its shell to the last program', async () => {
    const { run } = await realShell('bash')
    const [shell, program] = (await run(`cd / && echo $$ && A=1 sh -c 'echo $$$A'`)).text.split('\n')
    expect(program).toBe(`${shell}1`)
    expect((await run(`cd / && sh -c 'kill -SEGV $$'`)).value.signal).toBe('SIGSEGV')
    expect((await run('cd / && no-such-program')).text).toMatch(
      /no-such-program: command not found\n\[exit code: 127\]$/,
    )
  })

  test('does not report success when its shell is ended', async () => {
    const { run } = await realShell('bash')
    expect((await run(`sh -c "kill $$"; echo on`)).value).toMatchObject({ signal: 'SIGTERM', stdout: { text: '' } })
  })

  test('is none if it calls an inherited function', async () => {
    const { run } = await realShell('bash', {}, { 'BASH_FUNC_tidy%%': "() { trap 'echo bye' EXIT; }" })
    expect((await run('tidy; basename /a')).text).toBe('a\nbye\n')
  })
})

test.each([
  ['all have ended', ['100', '103', '103'], [100, 104], true],
  ['one is alive', ['100', '103', '103'], [103], false],
  ['another began during the look', ['100', '103', '104'], [], false],
  ['the numbers went round', ['32767', '301', '301'], [], false],
  ['the number stands still', ['100', '100', '100'], [], false],
  ['there are too many', ['100', '900', '900'], [], false],
  ['the system does not tell', [], [], false],
])('new processes, when %s', (_name, lastPids, alive, expected) => {
  const files = {
    read: () => (lastPids.length > 0 ? Buffer.from(`0.1 0.1 0.1 1/99 ${lastPids.shift()}\n`) : undefined),
    stat: (path: string) => (alive.some((pid) => path === `/proc/${pid}`) ? {} : undefined),
  }
  expect(watchNewProcesses({ platform: 'linux', files })()).toBe(expected)
})
