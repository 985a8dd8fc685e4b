// How the shell, awk and sed change the case of letters outside ASCII. A letter that they do not know makes them fail.
import { byteSequences, inBothCases, listed, without, type Characters } from './characters.ts'
import { withHighBytes } from './regex-reader.ts'

/** Those of western Europe and of GB 2312: pinyin, Greek, Russian, Roman numerals and full width. */
const SMALL = listed(`e0-f6 f8-ff 101 113 11b 12b 144 148 14d 16b 1ce 1d0 1d2 1d4 1d6 1d8 1da 1dc 1f9 3b1-3c1 3c3-3c9
  430-44f 451 2170-217b ff41-ff5a`)
const SMALL_LETTERS = SMALL.flatMap(([first, last]) =>
  Array.from({ length: last - first + 1 }, (_, index) => String.fromCodePoint(first + index)),
)
const CAPITALS = SMALL_LETTERS.map((letter) => letter.toUpperCase())
/** By whole blocks of Unicode. */
const CASED = listed(`c0-d6 d8-de e0-f6 f8-2af 370-58f 10a0-10ff 13a0-13ff 1c80-1cbf 1d00-1fff 2160-2184
  24b6-24e9 2c00-2d2f a640-a7ff ff21-ff3a ff41-ff5a`)
const UNKNOWN_LETTERS = spellings(without(CASED, inBothCases(SMALL)))

/** For GNU sed's `\U`, `\L`, `\u` and `\l`, a replacement leaves these in the line. Statements behind it do the rest. */
const MARKS = { U: '\x10', L: '\x11', u: '\x12', l: '\x14', E: '\x15' }
/** Ends each replacement. */
export const CASE_END = `${MARKS.E}\x16dsh`
const ASCII_LETTERS = 'abcdefghijklmnopqrstuvwxyz'

type Sign = keyof typeof MARKS

export interface CaseChange {
  /** The letters after the backslashes of the replacement. */
  signs: Set<Sign>
  isExtended: boolean
  /** Whether the replacement can have only ASCII in it. */
  isAscii: boolean
  /** No other statement of the script has it. */
  label: string
  prints: boolean
}

/** Fills in the words in capitals of our shell and awk code. */
export function withCasedLetters(code: string): string {
  return code
    .replaceAll('SMALL_LETTERS', SMALL_LETTERS.join(' '))
    .replaceAll('CAPITALS', CAPITALS.join(' '))
    .replaceAll('CASED_LETTER', spellings(CASED).join('|'))
    .replaceAll('UNKNOWN_LETTER', UNKNOWN_LETTERS.join('|'))
}

export function isCaseSign(sign: string): sign is Sign {
  return Object.hasOwn(MARKS, sign)
}

export function markFor(sign: Sign): string {
  return (/[UL]/.test(sign) ? MARKS.E : '') + MARKS[sign]
}

/** The substitution and its statements, as one block. */
export function withCaseChange(substitution: string, change: CaseChange): string {
  const stepsFor = (...signs: Sign[]): string[] =>
    signs.filter((sign) => change.signs.has(sign)).flatMap((sign) => conversion(sign, change))
  return [
    '{',
    substitution,
    `/${CASE_END}/{`,
    ...stepsFor('U', 'L'),
    `s/[${MARKS.U}${MARKS.L}${MARKS.E}]//g`,
    ...stepsFor('u', 'l'),
    `s/[${MARKS.u}${MARKS.l}]//g`,
    `s/${CASE_END.slice(1)}//g`,
    ...(change.prints ? ['p'] : []),
    '}',
    '}',
  ].join('\n')
}

/** Each round changes every letter once in each marked text. */
function conversion(sign: Sign, { isExtended, isAscii, label }: CaseChange): string[] {
  const [open, or, close] = isExtended ? ['(', '|', ')'] : ['\\(', '\\|', '\\)']
  const before = MARKS[sign] + (/[UL]/.test(sign) ? `[^${MARKS.E}]*` : '')
  const markedOneOf = (choices: string[]): string => `/${before}${open}${choices.join(or)}${close}/`
  const rounds = [[...ASCII_LETTERS], ...(isAscii ? [] : [SMALL_LETTERS])].flatMap((small, alphabet) => {
    const cases = [small, small.map((letter) => letter.toUpperCase())]
    const [from = [], to = []] = /u/i.test(sign) ? cases : cases.toReversed()
    const again = label + sign + alphabet
    return [
      `:${again}`,
      `${markedOneOf(from)}{`,
      ...from.map((letter, index) => `s/${open}${before}${close}${letter}/\\1${to[index]}/g`),
      `b${again}`,
      '}',
    ]
  })
  // Only a jump to a missing label makes sed fail at a line. Its error quotes the label, and -i leaves the file as it was.
  const stop = `${markedOneOf(UNKNOWN_LETTERS.map(withHighBytes))}b this-sed-cannot-change-the-case-of-that-letter--use-python`
  return isAscii ? rounds : [stop, ...rounds]
}

/** Patterns for a matcher of bytes, written with `\xNN`. */
function spellings(set: Characters): string[] {
  const hex = (byte: number): string => `\\x${byte.toString(16)}`
  return set
    .flatMap(([first, last]) => byteSequences(first, last))
    .map((bytes) => bytes.map(([low, high]) => (low === high ? hex(low) : `[${hex(low)}-${hex(high)}]`)).join(''))
}
