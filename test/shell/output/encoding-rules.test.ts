import iconv from 'iconv-lite'
import { describe, expect, test } from 'vitest'
import type { CodePageNames } from '../../../src/shell/output/encoding-rules.ts'
import { LineDecoder } from '../../../src/shell/output/line-decoder.ts'

function read(pages: CodePageNames, ...parts: Buffer[]): string {
  let text = ''
  const decoder = new LineDecoder(pages, (utf8) => (text += utf8.toString()))
  decoder.write(Buffer.concat(parts))
  decoder.end()
  return text
}

const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, index) => first + index)

/** The characters from one code to another, as bytes. */
function charactersOf(page: string, first: number, last: number): Buffer[] {
  return range(first, last)
    .map((code) => Buffer.of(code >> 8, code & 0xff))
    .filter((bytes) => (page === 'cp932' || page === 'cp950' ? true : bytes[1] > 0xa0))
    .filter((bytes) => /^[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]$/u.test(iconv.decode(bytes, page)))
}

const LISTED = Buffer.from('2026/01/02  10:30    <DIR>          ')
const CRLF = Buffer.from('\r\n')

/** The share of two-character names that a listing shows as they are, with every `step`th second character. */
function shareReadRight(page: string, characters: Buffer[], step: number): number {
  let [right, all] = [0, 0]
  for (const [index, first] of characters.entries()) {
    const seconds = characters.filter((_, other) => (index + other) % step === 0)
    const listing = Buffer.concat(seconds.flatMap((second) => [LISTED, first, second, CRLF]))
    const expected = iconv.decode(listing, page).split('\n')
    right += read([page], listing)
      .split('\n')
      .filter((line, number) => line !== '' && line === expected[number]).length
    all += seconds.length
  }
  return right / all
}

describe('two-character names in a listing', () => {
  // All 14 million take a minute.
  const step = process.env.DSH_TEST_ALL_NAMES ? 1 : 101

  test.each([
    ['cp936', 0xb0a1, 0xd7f9, 3755],
    ['cp932', 0x829f, 0x9872, 3150],
    ['cp950', 0xa440, 0xc67e, 5401],
    ['cp949', 0xb0a1, 0xc8fe, 2350],
  ])('%s: at least 99.9 % read right', { timeout: 600_000 }, (page, first, last, count) => {
    const characters = charactersOf(page, first, last)
    expect(characters).toHaveLength(count)
    expect(shareReadRight(page, characters, page === 'cp936' ? step : 199)).toBeGreaterThanOrEqual(0.999)
  })

  test.each(['图片', '系统', '学习', '状态', '目录', '图', 'B站', '鑫源', '張三', '说明 模式.txt'])('%s', (name) => {
    expect(read(['cp936'], LISTED, iconv.encode(name, 'cp936'), CRLF)).toBe(`${LISTED}${name}\r\n`)
  })
})

const TEXTS = [
  '标题：完成 ✅',
  '错误: 找不到模块“图片/系统.ts”，请检查路径（第 3 行）',
  '設定ファイルが見つかりません。テスト',
  '無法開啟檔案，請稍後再試',
  '파일을 찾을 수 없습니다',
  'ok 😀🎉 done — 100%',
  'café déjà vu, äöü éé naïve señor, Größe',
  '25°C ±½ 5µs © 2026 · 3×4',
  'Привет, да «нет» Ελλάδα λ',
  'Zażółć gęślą jaźń, şğı, Việt',
  '├── src',
]
const DOUBLE_BYTE = ['cp936', 'cp932', 'cp950', 'cp949']

describe.each(DOUBLE_BYTE)('UTF-8 under %s', (page) => {
  test('each word stays as it is, alone on its line', () => {
    const words = TEXTS.flatMap((text) => text.split(' '))
    expect(words.map((word) => read([page], Buffer.from(word)))).toEqual(words)
  })

  test('text that is cut at any byte loses only the cut character', () => {
    for (const bytes of TEXTS.map((text) => Buffer.from(text))) {
      const starts = range(1, bytes.length).map((end) => Buffer.concat([bytes.subarray(0, end), CRLF]))
      // Four bytes that have lost their start can be two common characters of the code page, with nothing to tell.
      const ends = range(0, bytes.length)
        .map((start) => bytes.subarray(start))
        .filter((end) => end.filter((byte) => byte > 0x7f).length > 4)
      for (const cut of [...starts, ...ends]) expect.soft(read([page], cut)).toBe(cut.toString())
    }
  })

  test('so does text with several cuts in one word, as `paste -d、` makes it', () => {
    const bytes = Buffer.concat(['元旦节', [0xe3], '情人节', [0x80], '劳动节\n'].map((part) => Buffer.from(part)))
    expect(read([page], bytes)).toBe(bytes.toString())
  })

  test('so does each common Chinese character, alone and after another', () => {
    const wrong = charactersOf('cp936', 0xb0a1, 0xd7f9).flatMap((character) => {
      const bytes = Buffer.from(iconv.decode(character, 'cp936').repeat(2))
      return range(1, 6)
        .map((end) => bytes.subarray(0, end))
        .filter((cut) => read([page], cut) !== cut.toString())
    })
    expect(wrong.map((cut) => cut.toString('hex'))).toEqual([])
  })

  test('so does a cut inside a line', () => {
    const cut = Buffer.from('标题：完成').subarray(0, 10)
    for (const after of ['... more', '|', '后面']) {
      const line = Buffer.concat([Buffer.from('a.md:1:'), cut, Buffer.from(after)])
      expect(read([page], line)).toBe(`a.md:1:标题：\ufffd${after}`)
    }
  })
})

test.each([
  ['cp936', '说明.txt:3:', '系统 找不到指定的文件。'],
  ['cp932', '資料/メモ.txt:3:', '指定されたファイルが見つかりません。'],
  ['cp1252', '说明.txt:3:', 'déjà vu'],
])("%s: a file's name in UTF-8 and its text in the code page share a line", (page, name, text) => {
  expect(read([page], Buffer.from(name), iconv.encode(text, page))).toBe(name + text)
})

test('half-width kana are read in their code page', () => {
  expect(read(['cp932'], iconv.encode('ﾃｽﾄ\n', 'cp932'))).toBe('ﾃｽﾄ\n')
})

describe.each([
  ['cp437', 'cp1252', ['café', 'Größe', 'Über uns', 'Straße', 'está aquí', 'mañana', 'très', '25°C', 'Änderung']],
  ['cp850', 'cp1252', ['café', 'März', 'für', 'français', 'não', 'informações', 'à Paris', 'Øl på', 'Straße']],
  ['cp866', 'cp1251', ['Привет', 'ошибка', 'Файл не найден', 'Отказано в доступе.']],
  ['cp852', 'cp1250', ['Zażółć gęślą', 'příliš žluťoučký', 'błąd']],
])('%s and %s', (oem, ansi, texts) => {
  test.each([oem, ansi])('output in %s reads right', (page) => {
    expect(texts.map((text) => read([oem, ansi], iconv.encode(text, page)))).toEqual(texts)
  })

  test('a tree keeps its lines', () => {
    const tree = '├───src\n│   └───a\n│       b.txt\n'
    expect(read([oem, ansi], iconv.encode(tree, oem))).toBe(tree)
  })

  test('cut UTF-8 that has a whole character stays UTF-8', () => {
    const cuts = TEXTS.map((text) => Buffer.from(text))
      .flatMap((bytes) => range(1, bytes.length).map((end) => bytes.subarray(0, end)))
      .filter((cut) => /[^ -~\ufffd]/.test(cut.toString()))
    expect(cuts.map((cut) => read([oem, ansi], cut))).toEqual(cuts.map(String))
  })
})
