import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { countLines, ErrorLines } from '../../../src/shell/output/error-lines.ts'

test('line ends are counted exactly, among any bytes and from any offset', async () => {
  const byte = fc.oneof(fc.constantFrom(0x0a, 0x0a, 0x0b, 0x09, 0x8a, 0), fc.nat(255))
  const property = fc.property(fc.array(byte, { maxLength: 900, size: 'max' }), fc.nat(3), (bytes, offset) => {
    const part = Buffer.from(bytes).subarray(offset)
    expect(countLines(part)).toBe(part.filter((value) => value === 0x0a).length)
  })
  await fc.assert(property, { seed: 5, examples: [[Array(1001).fill(0x0a), 0]] })
})

test.each([
  'npm ERR! code 1',
  'java.io.IOException',
  'FATAL: no role',
  'thread panicked at main.rs',
  'Traceback (most recent call last):',
  'not ok 3 - adds',
  'x: command not found',
  'ls: No such file or directory',
  'Permission denied',
  "a.o: undefined reference to `f'",
  'Segmentation fault',
  'make: *** [all] 2',
  '构建失败',
  '✗ adds',
  'FAIL',
  '出现异常',
])('%j is error-like', (line) => {
  for (const before of ['', 'a', 'an error-free one', 'fine ✓']) {
    const lines = new ErrorLines(0)
    lines.write(Buffer.from(`${before}\n${line}\n${line}\n`))
    expect(lines.found).toMatchObject([2, 3].map((number) => ({ number, text: line })))
    expect(lines.lineNumber).toBe(4)
  }
})

test('an error is found however late it comes', () => {
  const lines = new ErrorLines(0)
  const megabyte = Buffer.from(`${'x'.repeat(63)}\n`.repeat(16_384))
  for (let count = 0; count < 70; count++) lines.write(megabyte)
  lines.write(Buffer.from('ERROR late\n'))
  expect(lines.found).toMatchObject([{ number: 70 * 16_384 + 1, text: 'ERROR late' }])
})
