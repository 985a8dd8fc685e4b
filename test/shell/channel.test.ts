// Our shell code speaks to the plugin, in real shells. The commands call its functions themselves.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Channel } from '../../src/shell/channel.ts'
import { uniqueSleep } from '../support/processes.ts'
import { awkwardText, hexOf, PRINT_HEX, REAL_SHELLS, realShell, singleQuoted } from './real-shells.ts'

/** The guard opens the channel for this, which never runs. */
const OPEN = 'false && rm -r "$none"\n'

describe.skipIf(process.platform === 'win32').each(REAL_SHELLS)('%s', (name) => {
  test.each(['never', 'always'])(
    'a note arrives once from behind any redirect, with persistent: %s',
    async (persistent) => {
      const { run } = await realShell(name, { persistent })
      const tellers = [
        '__dsh_tell note 甲 2>/dev/null | cat',
        'x=$(__dsh_tell note b 2>&1)',
        '(exec 2>&-; __dsh_tell note 甲)',
      ]
      expect((await run(`${OPEN}echo err >&2; ${tellers.join('; ')}; echo "<$x>"`)).text).toBe(
        '<>\n[stderr]\nerr\n[note: 甲]\n[note: b]',
      )
      expect((await run(`printf 'a\\036' >&2`)).text).not.toContain('note: 甲')
    },
  )

  test.for(name === 'zsh' ? [] : [name])(
    'code that is known only at run time is fitted, and leaves no file',
    async () => {
      const { run, home } = await realShell(name)
      const ask = (text: string) => `__dsh_fitted eval ${singleQuoted(text)} && printf %s "$__dsh_code"`
      expect((await run(OPEN + ask('kill $x'))).text).toMatch(/^eval .*; __dsh_guard kill \$x$/)
      const texts = [...(await fc.sample(awkwardText, { seed: 3, numRuns: 12 })), '中\n'.repeat(9000), '\x1dn\x1d\n']
      for (const text of texts.map((inside) => `: ${singleQuoted(inside)}`))
        expect((await run(`${OPEN}${ask(text)} | cksum; printf %s ${singleQuoted(text)} | cksum`)).text).toMatch(
          /^(.*\n)\1$/,
        )
      const many = `for i in 1 2 3 4 5 6; do { __dsh_fitted eval ": $i"; echo "$__dsh_code"; } & done | sort | ${PRINT_HEX}`
      expect((await run(OPEN + many)).text).toBe(hexOf(': 1\n: 2\n: 3\n: 4\n: 5\n: 6\n'))
      await expect.poll(() => readdirSync(join(home, 'shell-switch', 'answers'))).toEqual([])
    },
  )

  test('a refusal of such code is a note', async () => {
    const { run } = await realShell(name)
    const { text } = await run(`${OPEN}__dsh_fitted eval 'pwsh -c "Stop-Process -Name node"' 2>/dev/null; echo $?`)
    expect(text).toMatch(/^126\n\[note: refused by safetyGuard/)
  })

  test('a server does not come to hold it', async () => {
    const { run } = await realShell(name)
    const sleep = uniqueSleep()
    const { text } = await run(`${OPEN}${sleep.command} >/dev/null 2>&1 & echo $!`)
    onTestFinished(() => void process.kill(Number.parseInt(text)))
    expect(text).toMatch(/^\d+\n$/)
  })
})

test('a shell is given no folder that it must not trust, and the model is told', () => {
  const channel = new Channel(() => false)
  expect(channel.open({ folder: '/absent', fit: async () => ({ code: '', notes: [] }) }).answers).toBe('')
  channel.hear(['fit', '1', 'eval'])
  expect(channel.report({ exitCode: 126, signal: null }).notes).toEqual([expect.stringContaining('was not run')])
})
