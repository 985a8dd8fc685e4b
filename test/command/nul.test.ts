import { spawnSync } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { SHELL_KINDS } from '../../src/shell/kinds/kinds.ts'
import { fittedFor } from './fitting.ts'

const textOf = async (command: string, kind = 'cygwin') => (await fittedFor(kind, command)).text

// In these, `@` marks a target that is rewritten; every `nul` that is spelt out must stay.
const REWRITTEN = [
  ...['>', '2>', '>>', '2>>', '&>', '&>>', '>|', '>&', '<', '<>', '{fd}>', '> ', '>\t'].map((form) => `a ${form}@`),
  'a >@ 2>&1',
  'a >"@" 2>\'@\'',
  '>@ a nul',
  'a>@&&b 2>@|c <@;d',
  'a 2>@\r\nb\r\n',
  'echo 😀中 ">nul" >@ # >nul',
  'x=$(a 2>@) y="$(b 2>@) >nul" c <(d 2>@)',
  'echo "${x:-$(a 2>@)}" $(( $(b 2>@) + 1 ))',
  'echo `a 2>@`',
  'echo nul `a nul $x ">nul" 2>@ \\`b nul 2>@\\`` nul',
  'f() { a >@; } 2>@',
  'for x in nul; do a >@; done <@',
  'case nul in nul) a >@;; esac',
  'if [[ $(a 2>@) > nul ]]; then (b) >@; fi',
  'cat <<END >@\n>nul $(a 2>@)\nEND',
]

const UNTOUCHED = [
  `echo '>nul' ">nul" \\>nul $'>nul'`,
  'cmd //c "dir >nul"',
  "cat <<'END'\na >nul $(b >nul)\nEND",
  'cat <<nul\na >nul\nnul',
  'cat <<< nul',
  'a >./nul >nul.txt >null >nul/x >"nul " >$nul >nul$x',
  '(( x >nul ))',
  'a >nul; if',
  'a >nul "open',
  'a >nul $(if)',
]

test.each(REWRITTEN)('rewrites %j', async (pattern) => {
  for (const nul of ['nul', 'NUL', 'Nul']) {
    expect(await textOf(pattern.replaceAll('@', nul))).toBe(pattern.replaceAll('@', '/dev/null'))
  }
})

test.each(UNTOUCHED)('leaves %j alone', async (command) => {
  expect(await textOf(command)).toBe(command)
})

test('rewrites only where nul is a device', async () => {
  const rewrites = await Promise.all(
    Object.keys(SHELL_KINDS).map(async (kind) => ((await textOf('a >nul', kind)) === 'a >nul' ? [] : [kind])),
  )
  expect(rewrites.flat()).toEqual(['git-bash', 'msys2', 'cygwin'])
})

test('takes a long heredoc, and leaves a command that is too much for the parser as it is', async () => {
  const heredoc = `cat <<'END' 2>@\n${'a >nul /c\n'.repeat(10_000)}END`
  expect((await textOf(heredoc.replace('@', 'nul'))) === heredoc.replace('@', '/dev/null')).toBe(true)
  const tooDeep = `${'$('.repeat(300_000)}a >nul${')'.repeat(300_000)}`
  for (const command of [tooDeep, 'a >nul && '.repeat(100_000) + 'b', `a ${'/x '.repeat(300_000)}>nul`])
    expect((await textOf(command)).endsWith(command)).toBe(true)
})

const { script } = fc.letrec<{ script: string }>((tie) => {
  const inner = tie('script')
  const redirect = fc
    .tuple(fc.constantFrom('>', '2>', '>>', '&>', '> ', '>|', '<'), fc.constantFrom('@', '"@"', "'@'"))
    .map((parts) => parts.join(''))
  const word = fc.constantFrom('nul', '中😀', '">nul"', "'2>NUL'", '\\>nul', '"a\n>nul"', '`echo \\\\$ nul 2>@`')
  const echo = fc.array(fc.oneof(word, redirect), { maxLength: 4 }).map((words) => `echo ${words.join(' ')}`)
  const nested = (wrap: (text: string) => string) => inner.map(wrap)
  return {
    script: fc.oneof(
      { maxDepth: 4 },
      echo,
      fc.tuple(inner, fc.constantFrom('; ', ' && ', '\n', ' # >nul\n'), inner).map((parts) => parts.join('')),
      fc.tuple(inner, redirect).map(([body, target]) => `{ ${body}\n} ${target}`),
      nested((body) => `echo "$( ${body}\n) >nul"`),
      nested((body) => `for x in nul; do ${body}\ndone`),
      nested((body) => `{ f() { ${body}\n}; f; }`),
      nested((body) => `{ cat <<'END'\n2>nul\nEND\n${body}\n}`),
    ),
  }
})

test('changes exactly the redirects of generated scripts', async () => {
  await fc.assert(
    fc.asyncProperty(script, fc.mixedCase(fc.constant('nul')), async (pattern, nul) => {
      expect(await textOf(pattern.replaceAll('@', nul))).toBe(pattern.replaceAll('@', '/dev/null'))
    }),
    { seed: 8, numRuns: 1000 },
  )
})

test.skipIf(process.platform === 'win32')('real bash makes no file from a rewritten script', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'nul-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  const commands = (await fc.sample(script, { seed: 9, numRuns: 100 })).map((pattern) => pattern.replaceAll('@', 'nul'))
  const run = (texts: string[]) => spawnSync('bash', ['--norc'], { cwd, input: texts.join('\n'), encoding: 'utf8' })

  expect(run(await Promise.all(commands.map((command) => textOf(command))))).toMatchObject({ status: 0, stderr: '' })
  expect(readdirSync(cwd)).toEqual([])
  run(commands)
  expect(readdirSync(cwd)).toEqual(['nul'])
})
