import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { awkwardText, hexOf, PRINT_HEX, REAL_SHELLS, realShell, singleQuoted } from './real-shells.ts'

/** Each leaves the shell standing, and none may cost the next command its state or its output. */
const UPSETS = [
  'if then',
  'echo "unclosed',
  'cat <<END',
  'echo $(done)',
  'cat <(if)',
  '[[ -f x',
  'echo $(ls !(x))',
  'echo \\',
  'cat; read -r line',
  'break',
  'continue 2',
  'IFS=0123456789',
  'set -u',
  'set -f',
  'set -C',
  'set -a',
  'set -- a b',
  'LC_ALL=C.UTF-8',
  'exec 3>&1 4>&2 5</dev/null',
  'exec >/dev/null 2>&1',
  'exec </dev/null',
  'trap - USR2',
  'sleep 0 & wait',
  'read() { :; }',
  'TMOUT=1',
  'no-such-program',
  `printf '\\036%s\\0%s\\0' 00000000-0000-0000-0000-000000000000 0`,
]

describe.skipIf(process.platform === 'win32').each(REAL_SHELLS)('a persistent %s', (name) => {
  const step = fc.record({ text: awkwardText, upset: fc.constantFrom(...UPSETS), exitCode: fc.nat(255) })

  test('gives each command its own output and exit code, and keeps its state, whatever came before', async () => {
    const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 8 }), async (steps) => {
      const { run } = await realShell(name, { persistent: 'always' })
      for (const { text, upset, exitCode } of steps) {
        await run(`kept=${singleQuoted(text)}`)
        expect((await run(upset)).value, upset).not.toHaveProperty('notes')
        const { value } = await run(`printf %s "$kept" | ${PRINT_HEX}; printf e >&2; (exit ${exitCode})`)
        expect(value, upset).toMatchObject({ stdout: { text: hexOf(text) }, stderr: { text: 'e' }, exitCode })
      }
    })
    const everyUpset = UPSETS.map((upset) => ({ text: 'x', upset, exitCode: 1 }))
    await fc.assert(property, { seed: 5, numRuns: 4, examples: [[everyUpset]], endOnFailure: true })
  })

  test('any text as a command is answered, and so is the next', async () => {
    const { run } = await realShell(name, { persistent: 'always' })
    const syntax = fc.constantFrom(...'\'"\\(){};|&\n#`', '$(', '${', '<<', 'if ', 'do ', 'done', 'case ', ': ', '[[ ')
    const property = fc.asyncProperty(fc.array(syntax), async (pieces) => {
      await run('kept=next')
      expect((await run(`: ${pieces.join('')}`, { timeoutMs: 10_000 })).value).toMatchObject({ kind: 'foreground' })
      expect((await run('wait; echo $kept')).value.stdout.text).toMatch(/next\n$/)
    })
    await fc.assert(property, { seed: 5, numRuns: 120, endOnFailure: true })
  })
})

test.skipIf(process.platform === 'win32')(
  "bash's look at the syntax runs nothing, and names an error once",
  async () => {
    const { run } = await realShell('bash', { persistent: 'always' })
    await run('echo $(echo once) >>log & wait')
    expect((await run('cat log')).text).toBe('once\n')
    expect((await run('shopt -s extglob\necho $(ls @(log))')).text).toBe('log\n')
    const { text } = await run('[[ -f log')
    expect(text).toMatch(/^\[stderr\]\nbash: [^]*\n\[exit code: 2\]$/)
    expect(text.split('\n')).toEqual([...new Set(text.split('\n'))])
  },
)
