import { spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { frame, freshRequest, Marker } from '../../src/shell/protocol.ts'
import { fill } from '../../src/command/script.ts'
import { LANGUAGES } from '../../src/shell/kinds/language.ts'
import { uniqueSleep } from '../support/processes.ts'
import { AS_BASH_3, awkwardText, BASH, hexOf, PRINT_HEX, REAL_SHELLS, realShell, singleQuoted } from './real-shells.ts'

const SEEDED = { seed: 2, numRuns: 25 }

describe.skipIf(process.platform === 'win32').each(REAL_SHELLS)('a request to %s', (name) => {
  const language = LANGUAGES[name.split(' ')[0]]

  function send(input: string) {
    const bootstrap = (name === 'bash 3.2' ? AS_BASH_3 : '') + fill(language.scripts.fresh_shell)
    const args = [{ zsh: '-f', busybox: 'ash' }[name] ?? '--norc', '-c', bootstrap]
    return spawnSync(name.startsWith('bash') ? BASH : name, args, {
      input: frame(language, '') + input,
      encoding: 'utf8',
      timeout: 20_000,
    })
  }

  test.each(['C', 'C.UTF-8'])('carries any command and directory byte for byte under LC_ALL=%s', async (locale) => {
    const { run, home } = await realShell(name, {}, { LC_ALL: locale })
    const property = fc.asyncProperty(awkwardText, async (text) => {
      const workdir = join(home, `d${text.replaceAll('/', '')}`)
      mkdirSync(workdir, { recursive: true })
      const { value } = await run(`printf %s ${singleQuoted(text)} "$PWD" | ${PRINT_HEX}`, { workdir })
      expect(value).toMatchObject({ stdout: { text: hexOf(text + workdir) }, stderr: { text: '' }, exitCode: 0 })
    })
    await fc.assert(property, SEEDED)
    expect((await run('echo "${BASH_VERSION-}"')).text === '3.2.57\n').toBe(name === 'bash 3.2')
  })

  test('carries any value of a variable', async () => {
    const property = fc.property(awkwardText, (value) => {
      const request = { variables: { CARRIED: value }, prelude: '', text: `printenv CARRIED | ${PRINT_HEX}` }
      const { stdout } = send(freshRequest(language, request, new Marker()))
      expect(stdout.split('\0')[1]).toBe(hexOf(`${value}\n`))
    })
    await fc.assert(property, SEEDED)
  })

  test('that is cut short anywhere runs nothing, and the shell exits', async () => {
    const whole = freshRequest(language, { variables: {}, prelude: 'echo early', text: 'echo ran' }, new Marker())
    expect(send(whole).stdout).toMatch(/^early\n.*ran\n$/s)
    const property = fc.property(fc.nat(whole.length - 1), (length) => {
      expect(send(whole.slice(0, length))).toMatchObject({ stdout: '', signal: null })
    })
    await fc.assert(property, { ...SEEDED, examples: [[0], [7], [8], [whole.length - 1]] })
  })

  test.each([
    [true, 'got typed\n'],
    [false, 'got \n'],
  ])('with keepsInput %s decides whether the command reads what follows it', (keepsInput, expected) => {
    const request = { variables: {}, prelude: '', text: 'read -r line; echo "got $line"', keepsInput }
    expect(send(`${freshRequest(language, request, new Marker())}typed\n`).stdout.split('\0')[1]).toBe(expected)
  })

  test.each(['never', 'always'])('is not disturbed by inherited variables, with persistent: %s', async (persistent) => {
    const inherited = { SHELLOPTS: 'errexit:noexec', BASHOPTS: 'failglob', POSIXLY_CORRECT: 'y', CDPATH: '/', IFS: '0' }
    const { run, home } = await realShell(name, { persistent }, inherited)
    for (const command of ['if then', 'false']) await run(command)
    expect((await run('false; echo "$PWD $POSIXLY_CORRECT $CDPATH"')).text).toBe(`${home} y /\n`)
  })

  test.each(name === 'bash 3.2' ? [] : ['never', 'always'])(
    'opens /dev/stdout and /dev/stderr, with persistent: %s',
    async (persistent) => {
      const { run } = await realShell(name, { persistent })
      expect((await run('echo a >/dev/stdout; echo b | tee /dev/stderr; wait')).text).toBe('a\nb\n[stderr]\nb\n')
    },
  )

  test('that is long and dense with quotes and backslashes arrives whole', async () => {
    const { run } = await realShell(name)
    const line = String.raw`a'\c\x41%s'中`
    expect((await run(`uniq -c <<'END' | tr -d ' '\n${`${line}\n`.repeat(20_000)}END`)).text).toBe(`20000${line}\n`)
  })

  test('of 200 kB arrives whole', async () => {
    const { run } = await realShell(name)
    expect((await run(`wc -c <<'END' | tr -d ' '\n${'中\\'.repeat(50_000)}\nEND`)).text).toBe('200001\n')
  })
})

test.skipIf(process.platform === 'win32').each(['never', 'always'])(
  'bash opens /dev/stderr, and has its usual $0 and $_, with persistent: %s',
  async (persistent) => {
    const { run, home } = await realShell('bash', { persistent })
    writeFileSync(join(home, 'script'), '#!/bin/sh\necho "$0"\n', { mode: 0o755 })
    expect((await run('./script')).text).toBe('./script\n')
    expect((await run('echo "$_"')).text).toMatch(/^\S*bash\n$/)
    expect((await run('echo a >/dev/stdout; echo b | tee /dev/stderr; wait')).text).toBe('a\nb\n[stderr]\nb\n')
  },
)

test
  .skipIf(process.platform !== 'linux')
  .each(['setsid @ & wait', 'timeout 600 @; true', 'set -m; @; true', 'set -m; (@ &); sleep 600'])(
  'a cancel of %j ends the program in its own process group',
  async (shape) => {
    const { host, agent } = await realShell('bash')
    const [sleep, cancel] = [uniqueSleep(), new AbortController()]
    const args = { description: 'x', command: shape.replace('@', sleep.command) }
    const running = host.call(agent, 'bash', args, { signal: cancel.signal })
    await expect.poll(sleep.count, { timeout: 20_000 }).toBe(1)
    cancel.abort()
    await running
    await expect.poll(sleep.count, { timeout: 20_000 }).toBe(0)
  },
)
