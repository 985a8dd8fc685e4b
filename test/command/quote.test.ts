import { execFileSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { quote } from '../../src/command/script.ts'

const AWKWARD = fc.constantFrom(...'\'"\\$`!*?[]{}()~#&;|<> \t\r\n\x01\x7f%=af09', '\\x41', '$(false)', '中', '😀')
const TEXT = fc.string({ unit: fc.oneof(AWKWARD, fc.string({ unit: 'binary', minLength: 1, maxLength: 1 })) })
const TEXTS = (await fc.sample(TEXT, { seed: 4, numRuns: 1000 })).filter((text) => !text.includes('\0'))

test('a quoted text is printable ASCII on one line', () => {
  expect(TEXTS.map(quote).filter((word) => !/^[ -~]+$/.test(word))).toEqual([])
})

test.skipIf(process.platform === 'win32').each([
  ['bash', 'C'],
  ['bash', 'C.UTF-8'],
  ['zsh', 'C'],
  ['zsh', 'C.UTF-8'],
])('%s in the %s locale reads each quoted text back as one word', (shell, locale) => {
  const input = TEXTS.map((text) => `printf '%s\\0' ${quote(text)}\n`).join('')
  const env = { PATH: process.env.PATH, LC_ALL: locale }
  const output = execFileSync(shell, [shell === 'zsh' ? '-f' : '--norc'], { input, env, encoding: 'utf8' })
  expect(output.split('\0').slice(0, -1)).toEqual(TEXTS)
})
