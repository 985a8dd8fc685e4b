// GNU's `\U`, `\L`, `\u` and `\l`. A replacement leaves marks in the line, and statements behind it change what is marked.
import { SMALL_LETTERS } from './characters.ts'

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
  return (isAscii ? [ASCII_LETTERS] : [ASCII_LETTERS, SMALL_LETTERS]).flatMap((small, alphabet) => {
    const cases = [[...small], [...small.toUpperCase()]]
    const [from = [], to = []] = /u/i.test(sign) ? cases : cases.toReversed()
    const again = label + sign + alphabet
    return [
      `:${again}`,
      `/${before}${open}${from.join(or)}${close}/{`,
      ...from.map((letter, index) => `s/${open}${before}${close}${letter}/\\1${to[index]}/g`),
      `b${again}`,
      '}',
    ]
  })
}
