import * as fc from 'fast-check'
import { isUtf8 } from 'node:buffer'
import iconv from 'iconv-lite'
import { describe, expect, test } from 'vitest'
import { LineDecoder } from '../../../src/shell/output/line-decoder.ts'
import { chunked, cuts } from './chunks.ts'

const SEEDED = { seed: 4, numRuns: 300 }
// Shift-JIS's 表 and ソ end in a backslash's byte.
const LETTERS = { gbk: '中文错误丂', shift_jis: '表ソ日本ｶ', cp437: 'éü░ñ', cp866: 'Ошибка' }
const CONTROLS = ['\x1b[31m', '\x1b[0m', '\x1b[2K', '\x1b[38;5;196m', '\x1b]0;title\x07', '\x1b(B', '\r']

function decode(encoding: string, chunks: Buffer[], { releases = false } = {}) {
  const pieces: Buffer[] = []
  const decoder = new LineDecoder([encoding], (utf8) => pieces.push(Buffer.from(utf8)))
  for (const chunk of chunks) {
    decoder.write(chunk)
    if (releases) decoder.release()
  }
  decoder.end()
  expect(pieces.every((piece) => isUtf8(piece))).toBe(true)
  return Buffer.concat(pieces).toString()
}

const partsOf = (letters: string) => fc.array(fc.constantFrom(...letters, ...'a [m', ...CONTROLS), { maxLength: 10 })

describe.each(Object.entries(LETTERS))('with %s', (encoding, letters) => {
  const lineIn = (lineEncoding: string, alphabet: string) =>
    fc
      .tuple(partsOf(alphabet), fc.constantFrom('\n', '\r\n'))
      .map(([parts, ending]) => parts.join('') + ending)
      .map((text) => ({ text, bytes: iconv.encode(text, lineEncoding) }))
  // Lines that either encoding could have printed are for encoding-rules.test.ts.
  const line = fc.oneof(
    lineIn('utf8', 'é中😀\ufffd'),
    lineIn(encoding, letters).filter(({ text, bytes }) => decode(encoding, [bytes]) === text),
  )

  test('mixed lines read the same wherever the chunks split', async () => {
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

  test('any bytes give UTF-8', async () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 10, 13, 27, 91, 93, 0xff, 0xfe))
    const property = fc.property(fc.array(byte, { size: 'medium' }), cuts, fc.boolean(), (numbers, sizes, releases) => {
      expect(decode(encoding, chunked(Buffer.from(numbers), sizes), { releases }).isWellFormed()).toBe(true)
    })
    await fc.assert(property, SEEDED)
  })
})

test('an unfinished line that a job shows early reads in its code page, a byte at a time', () => {
  expect(decode('gbk', chunked(iconv.encode('错误: 中文\n', 'gbk'), [1]), { releases: true })).toBe('错误: 中文\n')
})

describe('UTF-16LE', () => {
  const wide = (text: string) => Buffer.from(text, 'utf16le')
  // 一 begins with a zero byte, so right after a UTF-8 line it would complete a UTF-16 line end.
  const words = fc
    .array(fc.constantFrom(...'ab 上《中你好一é😀'), { maxLength: 8 })
    .map((letters) => letters.join('').replace(/^一/, 'a一'))
  const lines = (ending: string) =>
    fc.array(words, { minLength: 1, maxLength: 3 }).map((each) => each.map((line) => line + ending).join(''))
  const block = fc.oneof(
    lines('\n').map((text) => ({ text, bytes: Buffer.from(text) })),
    lines('\r\n').map((text) => ({ text, bytes: wide(text) })),
    lines('\n').map((text) => ({ text, bytes: wide(`\ufeff${text}`) })),
  )

  test('with a BOM or with CRLF, it reads beside UTF-8 wherever the chunks split', async () => {
    const property = fc.property(fc.array(block, { maxLength: 5 }), cuts, (blocks, sizes) => {
      const bytes = Buffer.concat(blocks.map((each) => each.bytes))
      expect(decode('gbk', chunked(bytes, sizes))).toBe(blocks.map(({ text }) => text).join(''))
    })
    await fc.assert(property, { ...SEEDED, numRuns: 2000 })
  })

  test.each([
    ['no BOM and LF', [wide('hello\n中文\n\nx\n')], 'hello\n中文\n\nx\n'],
    ['no line end', [wide('\ufeff你好')], '你好'],
    ['no last line end', [wide('one\r\ntwo 上')], 'one\r\ntwo 上'],
    ['no line end, before UTF-8', [wide('\ufeffone'), 'done\n'], 'onedone\n'],
    ['no line end, before a bare one', [wide('\ufeffa中文'), '\nnext\n'], 'a中文\nnext\n'],
    ['a prompt in UTF-8 after it', [wide('one\r\n'), 'done'], 'one\r\ndone'],
    ['names with NULs after it', [wide('one\r\n'), 'a.txt\0b.txt\0'], 'one\r\na.txt\0b.txt\0'],
    ['a line of 400 kB', [wide(`\ufeff${'中a😀'.repeat(50_000)}\r\n`), 'ok\n'], `${'中a😀'.repeat(50_000)}\r\nok\n`],
  ])('%s', (_name, parts, expected) => {
    const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)))
    for (const size of bytes.length > 1000 ? [4097, 65_536] : [1, 2, 3, 1000])
      expect(decode('gbk', chunked(bytes, [size])) === expected, `chunks of ${size}`).toBe(true)
  })

  test.each(['a\0b\0c\0', 'a\0b\0\n', 'subject.\n\0next\n\0', '\0abcdef12\0\n\0abcdef13\0\n', '说明.md\0a\0'])(
    '%j is not taken for it',
    (text) => expect(decode('gbk', [Buffer.from(text)])).toBe(text),
  )
})
