// Sets of characters, and how a matcher that sees only bytes is told of them.

/** Sorted ranges of code points, which neither overlap nor touch. */
export type Characters = readonly (readonly [first: number, last: number])[]

export const LAST_CHARACTER = 0x10ffff
export const NON_ASCII: Characters = [[0x80, LAST_CHARACTER]]
/** In our strings a byte that is no character is a lone surrogate, at this offset. */
const RAW_BYTE_OFFSET = 0xdc00
export const RAW_BYTE = /[\udc80-\udcff]/u
/** In a pattern or a script. */
export const NAMES_CR = /\r|(?<!\\)(?:\\\\)*\\(?:r|x0[dD]|o015|d013|cM)|\[:cntrl:\]/

const DIGITS = listed('30-39')
/** As in a UTF-8 locale, by whole blocks: the scripts of Europe, China, Japan and Korea are exact, or nearly. */
const LETTERS =
  listed(`41-5a 61-7a aa b5 ba c0-d6 d8-f6 f8-2c1 370-1fff 3005-3007 3041-3096 30a1-30fa 30fc-30ff 3400-4dbf
  4e00-9fff ac00-d7a3 f900-faff ff10-ff19 ff21-ff3a ff41-ff5a ff66-ffdc 20000-3ffff`)
const BLANKS = listed('9 20 1680 2000-2006 2008-200a 205f 3000')
const SPACES = union(BLANKS, listed('a-d 2028-2029'))
const CONTROLS = listed('0-1f 7f-9f 2028-2029')

export const WORD = union(LETTERS, DIGITS, listed('5f'))
export const CLASSES: Record<string, Characters | undefined> = {
  alnum: union(LETTERS, DIGITS),
  alpha: LETTERS,
  blank: BLANKS,
  cntrl: CONTROLS,
  digit: DIGITS,
  graph: complement(union(CONTROLS, SPACES)),
  lower: listed('61-7a df-f6 f8-ff 3b1-3c9 430-45f ff41-ff5a'),
  print: complement(CONTROLS),
  punct: complement(union(CONTROLS, SPACES, LETTERS, DIGITS)),
  space: SPACES,
  upper: listed('41-5a c0-d6 d8-de 391-3a9 400-42f ff21-ff3a'),
  xdigit: listed('30-39 41-46 61-66'),
}
/** With the punctuation that PCRE counts among them. */
export const HAN = listed(`2e80-2fd5 3001-3003 3005-3011 3013-301f 3021-302d 3030 3037-303f 30fb 3400-4dbf 4e00-9fff
  f900-faff 20000-3ffff`)

export function only(codePoint: number): Characters {
  return [[codePoint, codePoint]]
}

export function union(...sets: Characters[]): Characters {
  const merged: [number, number][] = []
  for (const [first, last] of sets.flat().sort(([a], [b]) => a - b)) {
    const previous = merged.at(-1)
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last)
    else merged.push([first, last])
  }
  return merged
}

export function complement(set: Characters): Characters {
  const edges = [[-1, -1] as const, ...set]
  return edges
    .map(([, last], index) => [last + 1, (set[index]?.[0] ?? LAST_CHARACTER + 1) - 1] as const)
    .filter(([first, last]) => first <= last)
}

export function without(set: Characters, excluded: Characters): Characters {
  return complement(union(complement(set), excluded))
}

export function includes(set: Characters, part: Characters): boolean {
  return part.every(([first, last]) => set.some((range) => range[0] <= first && last <= range[1]))
}

/** Only alphabets of moderate size have cases. */
export function inBothCases(set: Characters): Characters {
  const members = set.flatMap(([first, last]) =>
    last - first > 200
      ? []
      : Array.from({ length: last - first + 1 }, (_, index) => String.fromCodePoint(first + index)),
  )
  const others = members.flatMap((member) => [member.toLowerCase(), member.toUpperCase()])
  return union(set, ...others.filter(({ length }) => length === 1).map((other) => only(other.charCodeAt(0))))
}

/** The UTF-8 of a range of characters outside ASCII. Each sequence gives a range for each of its bytes. */
export function byteSequences(first: number, last: number): Characters[] {
  if (first > last) return []
  const cutAfter = (middle: number): Characters[] => [
    ...byteSequences(first, middle),
    ...byteSequences(middle + 1, last),
  ]
  for (const limit of [0x7ff, 0xffff]) if (first <= limit && limit < last) return cutAfter(limit)
  for (const tail of [0x3f, 0xfff, 0x3ffff]) {
    if ((first & ~tail) === (last & ~tail)) continue
    if (first & tail) return cutAfter(first | tail)
    if ((last & tail) !== tail) return cutAfter((last & ~tail) - 1)
  }
  const lastBytes = utf8Of(last)
  return [utf8Of(first).map((byte, index) => [byte, lastBytes[index] ?? byte] as const)]
}

export function fromByte(byte: number): string {
  return String.fromCharCode(byte < 0x80 ? byte : RAW_BYTE_OFFSET + byte)
}

export function bytesOf(text: string): number[] {
  return [...text].flatMap((character) =>
    RAW_BYTE.test(character) ? character.charCodeAt(0) - RAW_BYTE_OFFSET : [...Buffer.from(character)],
  )
}

/** Raw bytes that spell characters become those. */
export function withCharacters(text: string): string {
  return text.replace(/[\udc80-\udcff]+/gu, (run) => {
    const decoded = Buffer.from(bytesOf(run)).toString()
    return decoded.includes('\ufffd') ? run : decoded
  })
}

/** By hand, since Node will not encode the surrogates that a range may end in. */
function utf8Of(codePoint: number): number[] {
  const count = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3
  const tail = Array.from({ length: count }, (_, index) => 0x80 | ((codePoint >> (6 * (count - index - 1))) & 0x3f))
  return [((0xff80 >> count) & 0xff) | (codePoint >> (6 * count)), ...tail]
}

export function listed(ranges: string): Characters {
  return ranges.split(/\s+/).map((range) => {
    const [first = 0, last = first] = range.split('-').map((hex) => parseInt(hex, 16))
    return [first, last] as const
  })
}
