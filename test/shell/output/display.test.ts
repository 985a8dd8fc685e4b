import { readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { renderStream } from '../../../src/tools/render.ts'
import { chunked, cuts, newOutput } from './chunks.ts'

const NOTE = /\[note: (\d+) earlier states? of .* left out; full output: (.*)\]$/

function resultOf(printed: string, sizes = [65_536], output = newOutput()) {
  for (const chunk of chunked(Buffer.from(printed), sizes)) output.stdout.write(chunk)
  output.end()
  const { stdout } = output.result()
  return { ...stdout, shown: renderStream(stdout) }
}

const numbered = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join('')

test.each([
  ['a value from a CRLF file', 'ann\r: ok\n', 'ann␍: ok\n'],
  ['a percentage from a CRLF file', '50%\r: ok\n', '50%␍: ok\n'],
  ['a CSV with CR line ends', 'id,n\r1,10\r2,20\r', 'id,n␍1,10␍2,20␍'],
  ['such a CSV with percentages', '1,10%\r2,20%\r', '1,10%␍2,20%␍'],
  ['a column of percentages', 'pct\r10%\r20%\r', 'pct␍10%␍20%␍'],
  ['one without a heading', '30%\r10%\r20%\r', '30%␍10%␍20%␍'],
  ['numbered lines with CR', 'line 1\rline 2\r', 'line 1␍line 2␍'],
  ['dates with CR', '1/2/2024\r1/3/2024\r', '1/2/2024␍1/3/2024␍'],
  ['numbers after a blank line', '\r1\r2\n', '␍1␍2\n'],
  ['progress of different files', 'file1 100%\rfile2 100%\n', 'file1 100%␍file2 100%\n'],
  ['a warning inside a bar', '10%\rdisk is slow\r20%\n', '10%␍disk is slow␍20%\n'],
  ['a doubled CR', 'a\r\r\nb\r\r\n', 'a␍\nb␍\n'],
  ['NUL', 'a b\0c\0', 'a b␀c␀'],
  ['CRLF', 'one\r\n\r\n- two\r\n', 'one\n\n- two\n'],
  ['CRLF beside other LF lines', 'first\n\nsecond\r\n\r\n', 'first\n\nsecond\n\n'],
  ['a diff of line ends', '1c1\n< a\r\n---\n> a\n', '1c1\n< a␍\n---\n> a\n'],
  ['a coloured one', '\x1b[31m-a\x1b[m\n\x1b[32m+a\x1b[41m\r\x1b[m\n', '-a\n+a␍\n'],
  ['a diff within a CRLF file', '--- a\n+++ b\n x\r\n-a\r\n+b\r\n', '--- a\n+++ b\n x\n-a\n+b\n'],
  ['the same line from grep -n', '2:ann\r\n5:ann\n', '2:ann␍\n5:ann\n'],
  ['a script with CRLF', '#!/bin/sh\r\necho a\r\n', '#!/bin/sh␍\necho a␍\n'],
  ['a diff of colours', '1c1\n< \x1b[31mx\x1b[0m\n---\n> \x1b[32mx\x1b[0m\n', '1c1\n< ␛[31mx␛[0m\n---\n> ␛[32mx␛[0m\n'],
  ['one with a plain side', '-x\n+\x1b[1mx\n+\x1b[1my\n', '-x\n+␛[1mx\n+y\n'],
  ['an assertion on colours', 'Expected: "x"\nReceived: "\x1b[1mx"\n', 'Expected: "x"\nReceived: "␛[1mx"\n'],
  ['a coloured list', '- \x1b[31mx\n- \x1b[32mx\n', '- x\n- x\n'],
  ['one line with both ends', 'ann\nann\r\nbob\r\n', 'ann\nann␍\nbob␍\n'],
])('%s loses nothing', async (_name, printed, shown) => {
  const property = fc.property(cuts, (sizes) => {
    const result = resultOf(printed, sizes)
    expect(result.shown).toEqual(shown)
    // oxlint-disable-next-line no-control-regex
    expect(result.text).toBe(printed.replace(/\x1b\[\d*m/g, '').replaceAll('\r\n', '\n'))
  })
  await fc.assert(property, { seed: 1, numRuns: 10 })
})

test.each([
  ['percentages', '10%\r50%\r100%\n', '100%\n', 2],
  ['a counter', '\rstep 1\rstep 2\rstep 10', 'step 10\n', 2],
  ['Chinese', '已完成10%\r已完成100%\r\n', '已完成100%\n', 1],
  ['git rebase', `Rebasing (1/2)\rRebasing (2/2)\r\r${' '.repeat(80)}\rDone.\n`, 'Done.\n', 2],
  ['git filter-branch', '\rRewrite 3f567fe74a (1/2)\rRewrite f9af3efa82 (2/2)\n', 'Rewrite f9af3efa82 (2/2)\n', 1],
  ['a spinner', '\r| working\r/ working\r- working\n', '- working\n', 2],
  ['an erased line', 'a.c\r\x1b[Kb.c\x1b[2K\rdone\n', 'done\n', 2],
  [
    'git',
    'Receiving:  1% (1/99)\rReceiving: 50% (50/99), 900.00 KiB | 1.2 MiB/s\rReceiving: 100% (99/99), 2.00 MiB | 1.2 MiB/s, done.\n',
    'Receiving: 100% (99/99), 2.00 MiB | 1.2 MiB/s, done.\n',
    2,
  ],
  ['curl', '\r  0     0    0 --:--:--     0\r100 12.5M  100  0:00:01 9120k\n', '100 12.5M  100  0:00:01 9120k\n', 1],
  ['rsync', '\r  32,768   0%  0.00kB/s\r  1,234,567 100%  1.15MB/s\n', '  1,234,567 100%  1.15MB/s\n', 1],
])('%s: the last state is shown, and the others are counted and in the file', (_name, printed, last, count) => {
  for (const size of [1, 1000]) {
    const { shown, text } = resultOf(`${printed.replace(/[^\n]$/, '$&\n')}`.repeat(50), [size])
    const [, counted, path] = NOTE.exec(shown)
    expect(shown.replace(NOTE, '')).toBe(last.repeat(50))
    expect([Number(counted), readFileSync(path, 'utf8')]).toEqual([50 * count, text])
  }
})

test.each([
  [`Rebasing (1/2)\rRebasing (2/2)\r\r${' '.repeat(80)}\rDone.\n`, 'Rebasing (1/2)␍Rebasing (2/2)␍Done.\n'],
  ['one\r\n\r10%\r\x1b[K100%\r\ntwo', 'one\n10%␍100%\ntwo'],
])('states that are shorter than a note are shown, with no file: %j', (printed, shown) => {
  for (const size of [1, 1000])
    expect(resultOf(printed, [size])).toEqual({ ...resultOf(printed), shown, spillPath: undefined })
})

test.each([
  ['1\x1b[5C2\n', '1     2\n'],
  ['1\x1b[20G2\x1b[1D3\n', '1␛[20G2␛[1D3\n'],
  ['a\x1b[1Gb\n', 'a␍b\n'],
  ['\x1b[2J\x1b[Hcleared\x1b[1A\n', 'cleared\n'],
])('a move of the cursor joins no texts: %j', (printed, shown) => {
  for (const size of [1, 1000]) expect(resultOf(printed, [size]).shown).toBe(shown)
})

test('the latest output is as a terminal has it, and reading it takes nothing', () => {
  const output = newOutput()
  output.stdout.write(Buffer.from('第一\r\n\x1b[1m10%\r20%\r名字? '))
  expect([output.stdout.latest(100), output.stdout.latest(6)]).toEqual([
    { text: '第一\n名字? ', isCut: false },
    { text: '字? ', isCut: true },
  ])
  output.end()
  expect(output.take().stdout.text).toMatch(/^第一\n/)
  expect(output.stdout.latest(100).text).toBe('第一\n名字? ')
})

test('a megabyte of progress hides none of the lines around it', () => {
  const bar = numbered(40_000, (step) => `\rstep ${step}`).replaceAll('\n', '')
  const { shown, truncated } = resultOf(`one\n${bar}\ntwo\n${bar}\nthree\n`, [8191])
  expect([shown.replace(NOTE, '$1'), truncated]).toEqual(['one\nstep 40000\ntwo\nstep 40000\nthree\n79998', true])
})

test('whatever is printed, the data is whole, and the display loses no word in silence', async () => {
  const parts = fc.array(fc.constantFrom('a', 'bc', '中', ' ', '5%', ',', '\r', '\r', '\n', '\x1b[0m'), {
    size: 'medium',
  })
  const property = fc.property(parts, cuts, fc.boolean(), (each, sizes, releases) => {
    const output = newOutput()
    let read = ''
    for (const chunk of chunked(Buffer.from(each.join('')), sizes)) {
      output.stdout.write(chunk)
      if (releases) output.release()
      read += output.take().stdout.text
    }
    output.end()
    read += output.take().stdout.text
    const { text, shown } = resultOf(each.join(''), sizes)
    const plain = each.join('').replaceAll('\x1b[0m', '')
    expect([text, output.stdout.recentText]).toEqual(Array(2).fill(plain.replaceAll('\r\n', '\n')))
    for (const display of [shown, read].filter((one) => !one.includes('[note:')))
      expect(display.replace(/[␍\n]/g, '')).toBe(plain.replace(/[\r\n]/g, ''))
  })
  await fc.assert(property, { seed: 3, numRuns: 300 })
})

describe('a job', () => {
  test('shows the present state of a line at every read', () => {
    const output = newOutput()
    const read = (printed: string) => {
      output.stdout.write(Buffer.from(printed))
      output.release()
      return output.take().stdout.text.replace(NOTE, '$1')
    }
    expect(['10%\r', '20%\r30%\r', '100%\n', '名字', '? '].map(read)).toEqual([
      '10%',
      '\n30%\n1',
      '\n100%\n',
      '名字',
      '? ',
    ])
  })

  test('that is polled gets a state every two seconds, and one note at the end', () => {
    vi.useFakeTimers({ toFake: ['performance'] })
    onTestFinished(() => void vi.useRealTimers())
    const output = newOutput()
    let read = ''
    for (let percent = 1; percent <= 50; percent++) {
      vi.advanceTimersByTime(150)
      output.stdout.write(Buffer.from(`\r${percent}%`))
      output.stdout.release('resting')
      read += output.stdout.take().text
    }
    expect(read).toBe('14%\n28%\n42%')
    output.end()
    expect(output.stdout.take().text.replace(NOTE, '$1')).toBe('\n50%\n46')
  })
})

describe('long output', () => {
  const log = (
    special: Record<number, string>,
    other = (number: number) => `compiling unit ${number} of the project`,
  ) => numbered(6000, (number) => special[number] ?? other(number))
  const listed = (shown: string) =>
    /by line number\]\n([^]*)\[\.\.\. the output goes on at line (\d+) \.\.\.\]\n(.*)/.exec(shown)

  test('keeps the error-like lines of the omitted part, with their numbers', () => {
    const errors = {
      2000: "a.c:7:1: error: expected ';'",
      2500: 'a.ts(1,2): error TS2304: no such name',
      3000: 'ValueError: bad',
      3500: 'Main.java:3: 错误: 找不到符号',
      4000: 'could not connect, retry failed',
    }
    const harmless = {
      1: 'error: early',
      2001: 'cc -Werror src/error.c',
      2002: '0 errors, 0 failed',
      6000: 'error: late',
    }
    for (const size of [100, 65_536]) {
      const [, lines, next, nextLine] = listed(resultOf(log({ ...errors, ...harmless }), [size]).shown)
      expect(lines).toBe(
        Object.entries(errors)
          .map(([number, line]) => `${number}: ${line}\n`)
          .join(''),
      )
      expect(nextLine).toBe(`compiling unit ${next} of the project`)
    }
  })

  test.each([
    ['mentions', (number: number) => `✓ shows an error for ${number.toString(36)}`],
    ['one error, over and over', (number: number) => `ERROR retry ${number} went wrong`],
  ])('%s do not crowd out a report', (_name, other) => {
    const { shown } = resultOf(log({ 3000: 'a.c:1: error: the one' }, other))
    expect(shown).toMatch(/\[some of the error-like[^]*\n3000: a.c:1: error: the one\n/)
    expect(Buffer.byteLength(shown)).toBeLessThan(46_200)
  })

  test('an error inside one long line is found', () => {
    const { shown } = resultOf(`${'中'.repeat(50_000)} error: the one ${'中'.repeat(50_000)}`)
    expect(listed(shown)[1]).toMatch(/^1: …中+ error: the one 中+…\n$/)
  })

  test("the data holds as much as DSH's own tool gives, although the display is cut", () => {
    const printed = JSON.stringify(Array.from({ length: 12_000 }, (_, index) => index))
    expect(resultOf(printed)).toMatchObject({
      text: printed,
      truncated: false,
      shown: expect.stringContaining('omitted'),
    })
    expect(resultOf(printed + printed)).toMatchObject({ text: (printed + printed).slice(-64_000), truncated: true })
  })

  test('output that fits beside its notes is not cut', () => {
    const displayBeside = (note: string) => {
      const output = newOutput()
      output.stdout.write(Buffer.from('a line\r\n'.repeat(6900)))
      output.end()
      return output.result([note]).stdout.display
    }
    expect([displayBeside('short'), displayBeside('long'.repeat(200))]).toEqual([
      undefined,
      expect.stringContaining('omitted'),
    ])
  })

  test('any limits hold, also for characters that grow as they are shown', async () => {
    const limit = fc.constantFrom(1, 100, 2000, 50_000, 300_000)
    const unit = fc.constantFrom('\0', 'a\r', 'x\r\n', 'error: 中\n')
    const property = fc.property(limit, limit, unit, fc.nat(40_000), (streamBytes, resultBytes, text, count) => {
      const { shown, text: data } = resultOf(text.repeat(count), [65_536], newOutput({ streamBytes, resultBytes }))
      expect(Buffer.byteLength(data)).toBeLessThanOrEqual(streamBytes)
      expect(Buffer.byteLength(shown)).toBeLessThan(Math.min(streamBytes + 200, Math.max(resultBytes, 400)))
    })
    await fc.assert(property, { seed: 5, numRuns: 60 })
  })

  test('goes to the next folder if the first cannot be written to', () => {
    const output = newOutput({ streamBytes: 10, fileBytes: 20 }, [join(import.meta.filename, 'below'), tmpdir()])
    const { shown, spillPath } = resultOf('x'.repeat(30), [7], output)
    const [, path] = /full output: \(unavailable\)\]\n\[note: only the first 20 of 30 bytes were kept, in (.*)\]$/.exec(
      shown,
    )
    expect(spillPath).toBeUndefined()
    expect(readFileSync(path, 'utf8')).toBe(`${'x'.repeat(20)}\n[this file stops here: it keeps the first 20 bytes]\n`)
  })
})
