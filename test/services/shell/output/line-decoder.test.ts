import * as fc from 'fast-check'
import { isUtf8 } from 'node:buffer'
import iconv from 'iconv-lite'
import { describe, expect, test } from 'vitest'
import { LineDecoder } from '../../../../src/services/shell/output/line-decoder.ts'
import { chunked, cuts } from './chunks.ts'

const SEEDED = { seed: 4, numRuns: 300 }
// Shift-JIS's 表 and ソ end in a backslash's byte.
const LETTERS = { gbk: '中文错误丂', shift_jis: '表ソ日本ｶ', cp437: 'éü░ñ', cp866: 'Ошибка' }
const INVISIBLE = ['\x1b[31m', '\x1b[0m', '\x1b[2K', '\x1b[38;5;196m', '\x1b]0;title\x07', '\x1b(B', '\0']

function decode(encoding: string, chunks: Buffer[], { releases = false } = {}) {
  const pieces: Buffer[] = []
  const decoder = new LineDecoder(encoding, (utf8) => pieces.push(Buffer.from(utf8)))
  for (const chunk of chunks) {
    decoder.write(chunk)
    if (releases) decoder.release()
  }
  decoder.end()
  expect(pieces.every((piece) => isUtf8(piece))).toBe(true)
  return Buffer.concat(pieces).toString()
}

const partsOf = (letters: string) => fc.array(fc.constantFrom(...letters, ...'a [m', ...INVISIBLE), { maxLength: 10 })
const shown = (parts: string[]) => parts.filter((part) => !INVISIBLE.includes(part)).join('')

describe.each(Object.entries(LETTERS))('with %s', (encoding, letters) => {
  const lineIn = (lineEncoding: string, alphabet: string) =>
    fc
      .tuple(fc.array(partsOf(alphabet), { minLength: 1, maxLength: 3 }), fc.constantFrom('\n', '\r\n', '\r\r\n'))
      .map(([states, ending]) => ({
        bytes: iconv.encode(states.map((parts) => parts.join('')).join('\r') + ending, lineEncoding),
        text: `${states.map(shown).findLast(Boolean) ?? ''}\n`,
      }))
  // A code-page line that is also valid UTF-8 is the documented limit.
  const line = fc.oneof(
    lineIn('utf8', 'é中😀\ufffd'),
    lineIn(encoding, letters).filter(({ bytes }) => !isUtf8(bytes)),
  )

  test('mixed lines with colours and progress bars read the same wherever the chunks split', async () => {
    const property = fc.property(fc.array(line, { maxLength: 6 }), cuts, (lines, sizes) => {
      const bytes = Buffer.concat(lines.map((each) => each.bytes))
      expect(decode(encoding, chunked(bytes, sizes))).toBe(lines.map(({ text }) => text).join(''))
    })
    await fc.assert(property, SEEDED)
  })

  test.each(['utf8', encoding])('a line of 300 kB in %s with no end loses no character', async (lineEncoding) => {
    const text = `x${letters.repeat(300_000 / iconv.encode(letters, lineEncoding).length)}`
    const bytes = iconv.encode(text, lineEncoding)
    const sizes = fc.array(fc.integer({ min: 5000, max: 90_000 }), { minLength: 1 })
    const property = fc.property(sizes, (each) => {
      expect(decode(encoding, chunked(bytes, each)) === text).toBe(true)
    })
    await fc.assert(property, { ...SEEDED, numRuns: 8 })
  })

  test('any bytes give UTF-8 with no NUL or CR, and as many lines', async () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 10, 13, 27, 91, 93))
    const property = fc.property(fc.array(byte, { size: 'medium' }), cuts, (numbers, sizes) => {
      const text = decode(encoding, chunked(Buffer.from(numbers), sizes))
      expect([text.includes('\0'), text.includes('\r')]).toEqual([false, false])
      expect(text.split('\n').length - 1).toBe(numbers.filter((each) => each === 10).length)
    })
    await fc.assert(property, SEEDED)
  })
})

describe('an unfinished line that a job shows early', () => {
  test('cuts no character, colour code or CRLF in two', async () => {
    const property = fc.property(fc.array(partsOf('é中😀')), cuts, (lines, sizes) => {
      const bytes = Buffer.from(lines.map((parts) => `${parts.join('')}\r\n`).join(''))
      const expected = lines.map((parts) => `${shown(parts)}\n`).join('')
      expect(decode('gbk', chunked(bytes, sizes), { releases: true })).toBe(expected)
    })
    await fc.assert(property, SEEDED)
  })

  test('reads in its code page, a byte at a time', () => {
    expect(decode('gbk', chunked(iconv.encode('错误: 中文\n', 'gbk'), [1]), { releases: true })).toBe('错误: 中文\n')
  })

  test.each([
    [['10%', '\r50%', '\r100%\n'], '10%\n50%\n100%\n'],
    [['10%\r', '100%\r', '\n'], '10%\n100%\n'],
    [['working\r\x1b[K', 'done\n'], 'working\ndone\n'],
  ])('%j keeps the states of a progress bar apart', (chunks, expected) => {
    const buffers = chunks.map((chunk) => Buffer.from(chunk))
    expect(decode('utf8', buffers, { releases: true })).toBe(expected)
  })
})

test('a progress bar of a megabyte collapses to its last state', () => {
  const bytes = Buffer.from(Array.from({ length: 100_000 }, (_, index) => `\rstep ${index}`).join(''))
  expect(decode('utf8', chunked(bytes, [8192]))).toBe('step 99999')
})
