// Which encoding a line of output is in. The first rule that applies decides, and no other line has a say.
//
// 1. Valid UTF-8 is UTF-8, unless it spells something that no language does (`ͼƬ`) and every character is a common one in
//    the code page (`图片`).
// 2. So is a line that has lost part of its first or last character, as by `head -c`, if the rest is evidently UTF-8.
// 3. Other lines are in the code page if every character is a common one there.
// 4. A line that is UTF-8 but for cut characters, wherever they are, is UTF-8.
// 5. In what is left, each word that is evidently UTF-8 stays so, and the rest is in the code page: `grep` prints such
//    lines for a GBK file with a Chinese name.
//
// Where Windows has two code pages, the OEM one is meant, unless the ANSI one gives fewer misspelt words.
// Bytes are matched as Latin-1 text. UTF-16 is told apart before this, in utf16-lines.ts.
import { isUtf8 } from 'node:buffer'
import { iconv } from '../../base/encoding.ts'

export const UTF8 = 'utf8'

/** The OEM code page, and then the ANSI one, as iconv-lite names them. */
export type CodePageNames = readonly [string, string?]

export interface Stretch {
  encoding: string
  length: number
}

const raw = String.raw
const NEXT = raw`[\x80-\xbf]`
const WIDE = raw`(?:[\xe0-\xef]${NEXT}{2}|[\xf0-\xf4]${NEXT}{3})`
const WHOLE = raw`(?:[\xc2-\xdf]${NEXT}|${WIDE})`
const LOST_START = `${NEXT}{1,3}`
const LOST_END = raw`(?:[\xf0-\xf4]${NEXT}{0,2}|[\xe0-\xef]${NEXT}?|[\xc2-\xdf])`
const HAS_WHOLE = new RegExp(WHOLE)
const VALID = new RegExp(raw`^[\0-\x7f]*(?:${WHOLE}[\0-\x7f]*)+$`)
const TWO_WHOLE = new RegExp(raw`${WHOLE}[\0-\x7f]*${WHOLE}`)
const WIDE_APART = new RegExp(raw`[\0-\x7f]${WIDE}`)
const CUT_RUN = new RegExp(
  `^(?:${LOST_START})?(?:${WHOLE}|(?<=${WIDE})(?:${LOST_END}|${LOST_START})(?=${WIDE}))*${LOST_END}?$`,
)
// oxlint-disable no-control-regex
const CUT_ENDS = new RegExp(raw`^${LOST_START}|${LOST_END}(?:\x1b\[[\d;]*[mK])*\r?\n?$`, 'g')
const HIGH = /[^\0-\x7f]/
const HIGH_RUNS = /[^\0-\x7f]+/g
/** No code page uses the bytes between words as the second half of a character. */
const WORDS = /[0-9@-\xff]+|[^0-9@-\xff]+/g

/** Symbols, kana and the first level of each national standard, by the bytes that the code page has for 中. */
const COMMON: Record<string, string> = {
  d6d0: raw`[\xa1-\xa3\xa9\xb0-\xd7][\xa1-\xfe]`,
  9286: raw`[\x81-\x84\x88-\x97][\x40-\x7e\x80-\xfc]|\x98[\x40-\x72]`,
  a4a4: raw`[\xa1-\xc5][\x40-\x7e\xa1-\xfe]|\xc6[\x40-\x7e]`,
  f1e9: raw`[\xa1-\xa4\xa6\xb0-\xc8][\xa1-\xfe]`,
}

const LATIN = raw`[\p{sc=Latin}\u0300-\u036f\ufffd]`
const ALPHABETS = [
  raw`[\u0386-\u03ce\ufffd]+`,
  raw`[\u0400-\u045f\u0490\u0491\ufffd]+`,
  raw`[\u0531-\u0587\ufffd]{3,}`,
  raw`[\u05b0-\u05ea\ufffd]{3,}`,
  raw`[\u0600-\u06ff\ufffd]+`,
]
/** How a run of characters outside ASCII may be spelt, with the character on each side of it. */
const SPELLINGS = new RegExp(
  [
    raw`.[\xa0-ÿ]+.|.[\xa0-¿]+\ufffd.`,
    // Other accented letters belong to a word that has plain ones, stand alone, or are a list.
    raw`[A-Za-z]${LATIN}+[»°²³®]?.`,
    raw`.[«¡¿]?${LATIN}+[A-Za-z]`,
    raw`.(?:[À-ſǍ-ǜ]|[À-ſǍ-ǜ]{3,}).`,
    raw`.[«°µ]?(?:${ALPHABETS.join('|')})[»°²³]?.`,
    // Chinese, Japanese, Korean, and the many symbols beyond them.
    raw`.(?=.*[\u0800-\ufffc\u{10000}-\u{10ffff}]).+`,
  ]
    .map((spelling) => `^(?:${spelling})$`)
    .join('|'),
  'su',
)
/** What one of Windows' two single-byte code pages makes of the other's letters, or of a cut character. */
const MISSPELLINGS = new RegExp(
  [
    raw`\p{Ll}(?![A-Z])\p{Lu}`,
    raw`[A-Za-z][\p{sc=Greek}\p{sc=Cyrillic}]|[\p{sc=Greek}\p{sc=Cyrillic}][A-Za-z]`,
    raw`\p{L}(?![\0-\x7f’–—…])[\p{S}\p{No}\p{P}\xa0µ]\p{L}`,
    raw`[\p{L}\d][\u2200-\u25ff]|(?<![\u2500-\u257f])[\u2200-\u25ff]\p{L}|[⌐¬\ufffd]`,
    raw`(?<![aeiouäöü])ß|[þÞðÐ]|õ(?!e)|(?<!\p{L})[ûùÓ](?!\p{L})`,
  ].join('|'),
  'gu',
)

/** Whether these lines are all UTF-8 by rule 1, which is quick to see for most output. */
export function isPlainlyUtf8(lines: Buffer, [oem]: CodePageNames): boolean {
  return isUtf8(lines) && (oem === UTF8 || !hasDoubtful(lines))
}

/**
 * Rule 1 can go against UTF-8 only where a character of two bytes ends above A0. This reads the bytes themselves: a
 * string for each chunk of a flood would make V8 double its young generation, by 64 MB.
 */
function hasDoubtful(utf8: Buffer): boolean {
  for (let index = 0; index < utf8.length; index++)
    if (((utf8[index] ?? 0) & 0xe0) === 0xc0 && (utf8[index + 1] ?? 0) > 0xa0) return true
  return false
}

/** `line` holds bytes as Latin-1. One that is unfinished may stop inside a character of the code page. */
export function encodingsOf(line: string, pages: CodePageNames, isFinished = true): Stretch[] {
  const all = (encoding: string): Stretch[] => [{ encoding, length: line.length }]
  const [oem] = pages
  if (oem === UTF8 || !HIGH.test(line)) return all(UTF8)
  const common = commonIn(oem)
  const isCommon = (bytes: string): boolean => common?.test(bytes) ?? false
  if (VALID.test(line)) return all(isCommon(line) && !isWellSpelt(line) ? oem : UTF8)

  const middle = line.replace(CUT_ENDS, '')
  if (VALID.test(middle) && (WIDE_APART.test(middle) || (TWO_WHOLE.test(middle) && isWellSpelt(middle))))
    return all(UTF8)
  if (isCommon(line) || (!isFinished && isCommon(line.slice(0, -1)))) return all(oem)

  const isCut = (line.match(HIGH_RUNS) ?? []).every((run) => CUT_RUN.test(run))
  const words = (): string[] => line.match(WORDS) ?? []
  const pageFor = (bytes: string): string => (common ? oem : betterOf(pages, bytes))
  const fitsPage = (): boolean => (common ? !decode(line, oem).includes('\ufffd') : faultsIn(line, pageFor(line)) === 0)
  if (!HAS_WHOLE.test(line)) {
    // With no whole character to vouch for it, a cut one is believed at an end of the line, or if nothing else fits.
    const isEvident = (): boolean => (common ? !HIGH.test(middle) || !fitsPage() : !HIGH.test(middle) && !fitsPage())
    return all(isCut && isFinished && isEvident() ? UTF8 : pageFor(line))
  }
  const isPageWord = (word: string): boolean =>
    HIGH.test(word) && !HAS_WHOLE.test(word) && (common ? isCommon(word) : !isAtAnEnd(word, line))
  if (isCut && !words().some(isPageWord) && (isWellSpelt(line) || !fitsPage())) return all(UTF8)

  const mixed = words().map((word) => ({ word, isEvident: VALID.test(word) && !isCommon(word) && isWellSpelt(word) }))
  const page = pageFor(mixed.map(({ word, isEvident }) => (isEvident ? ' ' : word)).join(''))
  return mixed.map(({ word, isEvident }) => ({ encoding: isEvident ? UTF8 : page, length: word.length }))
}

function isAtAnEnd(word: string, line: string): boolean {
  return line.startsWith(word) || line.replace(/\r?\n$/, '').endsWith(word)
}

function decode(bytes: string, page: string): string {
  return iconv().decode(Buffer.from(bytes, 'latin1'), page)
}

function isWellSpelt(bytes: string): boolean {
  const text = ` ${Buffer.from(bytes, 'latin1').toString()} `
  for (const { 0: run, index } of text.matchAll(HIGH_RUNS))
    if (!SPELLINGS.test(text.slice(index - 1, index + run.length + 1))) return false
  return true
}

function betterOf([oem, ansi = oem]: CodePageNames, bytes: string): string {
  const faults = ansi === oem ? 0 : faultsIn(bytes, oem)
  return faults > 0 && faultsIn(bytes, ansi) < faults ? ansi : oem
}

function faultsIn(bytes: string, page: string): number {
  return decode(bytes, page).match(MISSPELLINGS)?.length ?? 0
}

const commonByPage = new Map<string, RegExp | undefined>()

/** Matches text whose characters are all common ones. Only the double-byte code pages have such a list. */
function commonIn(page: string): RegExp | undefined {
  if (!commonByPage.has(page)) {
    const pair = COMMON[iconv().encode('中', page).toString('hex')]
    commonByPage.set(page, pair ? new RegExp(raw`^(?:[\0-\x7f]|${pair})*$`) : undefined)
  }
  return commonByPage.get(page)
}
