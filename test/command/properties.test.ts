// What holds for the parsers and rewrites on any text. Only generated words reach a shell, as arguments of printf.
import { execFileSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Machine } from '../../src/base/machine.ts'
import { analyse } from '../../src/command/analysis.ts'
import { backslashes } from '../../src/command/backslashes.ts'
import { nul } from '../../src/command/nul.ts'
import { msysSwitches } from '../../src/command/switches/pass.ts'
import { judgePowerShell } from '../../src/command/guard/powershell.ts'
import { protectionOf } from '../../src/command/guard/protection.ts'
import { fakeWindows } from '../doubles/machine.ts'
import { fitted } from './fitting.ts'

const RUNS = { seed: 1, numRuns: 300 }
const WORKSPACE = 'D:\\code\\app'
const { fileSystem } = fakeWindows().overrides
const machine = new Machine('win32', { USERPROFILE: 'C:\\Users\\Ann' }, fileSystem, undefined!)
const protection = { ...protectionOf(machine, WORKSPACE), pid: 77, parentPid: 76 }

const joined = (pieces: string[], separator = '', maxLength = 8) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength }).map((chosen) => chosen.join(separator))
const REWRITES = {
  msys: async (command: string) => (await fitted(command, 'msys', {}, [backslashes, nul, msysSwitches])).text,
  guard: async (command: string) => (await fitted(command, 'bash', { protection })).text,
}

const LACKS_BASH = process.platform === 'win32'

/** What bash prints for each line. */
function printedBy(lines: string[]): string[] {
  const input = lines.join("; printf '\\n'\n")
  return execFileSync('bash', ['-f'], { input, encoding: 'utf8' }).split('\n')
}

test.skipIf(LACKS_BASH)('a bare Windows path reaches its program as it was written', async () => {
  const name = joined(['a', 'n', 't', 'U', '0', '_', '项目', 'x.y', 'b-c'], '', 3)
  const path = fc
    .tuple(fc.constantFrom('C:', 'd:', '\\\\host', '.', '..', 'src', '--out=C:'), fc.array(name, { minLength: 1 }))
    .map(([head, names]) => [head, ...names].join('\\'))
  const paths = await fc.sample(path, RUNS)
  const lines = ['show() { printf %s "$1"; }']
  for (const written of paths) lines.push((await fitted(`show ${written}`, 'cygwin')).text)
  expect(printedBy(lines).slice(1)).toEqual(paths)
})

test.each(Object.entries(REWRITES))('%s: quoted text, comments and heredocs stay as they are', async (_, rewrite) => {
  const text = joined(
    ['cd C:\\a\\b', '2>nul', 'node /api', 'rm -rf ~', 'kill 77', 'cmd /c dir', '$(x /y)', ';', '"'],
    ' ',
  )
  await fc.assert(
    fc.asyncProperty(text, async (inside) => {
      const command = `echo '${inside}' # ${inside}\ncat <<'END'\n${inside}\nEND`
      expect(await rewrite(command)).toBe(command)
    }),
    RUNS,
  )
})

test.each(Object.entries(REWRITES))(
  '%s: a call only gains a word, and the command still parses',
  async (_, rewrite) => {
    const call = fc.constantFrom('node /api', 'A=/b mvn "$x"', 'rm -rf "$d"', 'env kill $p >f', 'echo 好', '"$(x)" y')
    const places = ['@ | @', '@ && ! @', '(@; @) &\nwait', 'f() { @; @; }', 'x=$(@) y="$(@)"', 'if @; then @; fi']
    const { command } = fc.letrec<{ command: string }>((tie) => ({
      command: fc.oneof(
        { maxDepth: 3 },
        call,
        fc
          .tuple(fc.constantFrom(...places), tie('command'), tie('command'))
          .map(([place, ...parts]) => place.replaceAll('@', () => `{ ${parts.shift()}; }`)),
      ),
    }))
    let changed = 0
    await fc.assert(
      fc.asyncProperty(command, async (written) => {
        const text = await rewrite(written)
        if (text !== written) changed++
        expect(text.replace(/(?:\$\{__dsh_\w+\+"\w+"\}|__dsh_\w+) /g, '')).toBe(written)
        expect((await analyse(text)).unread).toBeUndefined()
      }),
      RUNS,
    )
    expect(changed).toBeGreaterThan(RUNS.numRuns / 4)
  },
)

test('a fatal line for PowerShell is known in any case and company, and passes as text', async () => {
  const fatal = fc.mixedCase(fc.constantFrom('Stop-Process -Name node', 'kill 77', 'Remove-Item -Recurse C:\\'))
  const others = joined(['Get-Date; ', "echo 'a;b'\n", '# note\n', '$x = (1 + 2); ', 'dir | sort; ', 'if ($x) { 1 }\n'])
  const judge = (line: string) => judgePowerShell(line, protection, machine, WORKSPACE)
  await fc.assert(
    fc.asyncProperty(others, fatal, others, async (before, line, after) => {
      expect(judge(`${before}${line}\n${after}`)).toBeDefined()
      expect(judge(`${before}Write-Output '${line}'\n${after}`)).toBeUndefined()
    }),
    RUNS,
  )
})

test('broken text gets an answer or a refusal from every parser, and no other error', async () => {
  const pieces = `$( ) \${ } [[ ]] (( ' " \` \\ <<E | ; & > nul C:\\a rm -rf ~ break for do done {a,b} cmd /c eval`
  const judge = async (text: string) => judgePowerShell(text, protection, machine, WORKSPACE)
  const ash = (text: string) => fitted(text, 'ash on Windows', { protection })
  const errors = []
  for (const text of await fc.sample(joined([...pieces.split(' '), ' ', ' ', '\n'], '', 14), RUNS)) {
    for (const read of [...Object.values(REWRITES), ash, judge]) {
      await read(text).catch(({ message }) => errors.push({ text, message }))
    }
  }
  expect(errors.filter(({ message }) => !/nothing was run/i.test(message))).toEqual([])
})
