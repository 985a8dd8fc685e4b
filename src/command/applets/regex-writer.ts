// Writes a regular expression for BusyBox's matcher, which sees bytes, so that it matches whole characters of UTF-8.
import { Refusal } from './call.ts'
import {
  byteSequences,
  complement,
  fromByte,
  includes,
  LAST_CHARACTER,
  NON_ASCII,
  only,
  union,
  without,
  WORD,
  type Characters,
} from './characters.ts'
import type { Regex, Token } from './regex-reader.ts'

export interface Written {
  text: string
  /** Whether BusyBox would have read the original as something else. */
  isNeeded: boolean
  /** The number that each group of the original has now. The first stands for the whole match. */
  groups: number[]
}

export interface Writing {
  isExtended: boolean
  /** For a tool whose patterns can hold a line break. */
  escapes?: 'sed' | 'awk'
}

const ASCII: Characters = [[0, 0x7f]]
const CONTINUATIONS: Characters = [[0x80, 0xbf]]
/** A longer pattern is rewritten whether it needs it or not, which takes less time to decide. */
const MAX_STUDIED_TOKENS = 200
/** Spelling a class such as `\w` takes a millisecond. */
const SPELLINGS = new WeakMap<Characters, Record<string, string[]>>()
const EDGE_ADVICE =
  'here `\\b`, `\\B`, `\\<` and `\\>` know only ASCII words. Leave them out, or match the neighbour: `(^|\\W)`, `(\\W|$)`'

export function writeRegex(regex: Regex, writing: Writing): Written {
  const { isBytewise } = regex
  const tokens = isBytewise ? regex.tokens : withoutIdleEdges(regex.tokens)
  const sign = (text: string): string => (writing.isExtended ? text : `\\${text}`)
  const written: Written = { text: '', isNeeded: regex.isForeign, groups: [0] }
  let groupCount = 0

  function atom(set: Characters, index: number): string {
    if (isBytewise || includes(ASCII, set)) return bracket(set, writing)
    if (includes(set, NON_ASCII) && isHarmlessRun(tokens, index)) return bracket(set, writing)
    const isRepeated = tokens[index + 1]?.kind === 'repeat'
    const known = SPELLINGS.get(set) ?? {}
    const choices = (known[writing.escapes ?? 'none'] ??= spellings(set, writing))
    SPELLINGS.set(set, known)
    written.isNeeded ||= isRepeated || !isOneCharacter(set)
    if (choices.length === 1 && !isRepeated) return choices.join('')
    groupCount++
    return sign('(') + choices.join(sign('|')) + sign(')')
  }

  function spell(token: Token, index: number): string {
    switch (token.kind) {
      case 'set':
        return atom(token.set, index)
      case 'open':
        groupCount++
        if (token.captures) written.groups.push(groupCount)
        return sign('(')
      case 'repeat': {
        const counts = `${token.min},${token.max === Infinity ? '' : token.max}`
        return { '0,': '*', '1,': sign('+'), '0,1': sign('?') }[counts] ?? sign('{') + counts + sign('}')
      }
      case 'reference':
        return referenceTo(token.group, written)
      case 'edge':
        return `\\${token.text}`
      default:
        return { close: sign(')'), or: sign('|'), start: '^', end: '$', keep: '' }[token.kind]
    }
  }

  written.text = tokens.map(spell).join('')
  return written
}

export function referenceTo(group: number, { groups }: Written): string {
  const number = groups[group] ?? 9
  if (number <= 9) return `\\${number}`
  throw new Refusal(
    'matching UTF-8 here takes groups of its own, and this leaves too few. Use fewer, or ASCII classes such as `[A-Za-z0-9_]` and `[ \\t]`',
  )
}

/** Whether it can match nothing between two bytes of one character. */
export function mayMatchInsideCharacter({ tokens, isBytewise }: Regex): boolean {
  // For each open group: whether an earlier choice may be empty, and whether each item of this one may.
  const groups = [{ earlier: false, items: [] as boolean[] }]
  const mayBeEmpty = (group = groups[0]): boolean => Boolean(group?.earlier || group?.items.every(Boolean))
  for (const [index, token] of tokens.entries()) {
    if (token.kind === 'open') groups.push({ earlier: false, items: [] })
    const closed = token.kind === 'close' ? groups.pop() : undefined
    const group = groups.at(-1)
    if (!group || token.kind === 'open') continue
    const previous = tokens[index - 1]
    if (token.kind === 'or') Object.assign(group, { earlier: mayBeEmpty(group), items: [] })
    else if (token.kind !== 'repeat') group.items.push(closed ? mayBeEmpty(closed) : token.kind === 'reference')
    // A run of anything takes the whole character.
    else if (token.min === 0 && !(token.max === Infinity && isWide(previous))) group.items.splice(-1, 1, true)
  }
  return !isBytewise && mayBeEmpty()
}

/** Whether it matches nothing but text that it spells out, so that it cannot cut a character. */
export function isPlain(regex: Regex): boolean {
  const isSpelt = (token: Token): boolean =>
    token.kind !== 'set' || includes(ASCII, token.set) || isOneCharacter(token.set)
  return !regex.isBytewise && regex.tokens.every(isSpelt) && !mayMatchInsideCharacter(regex)
}

/** `\b\w+\b` means `\w+`. Any other edge is exact only next to ASCII. */
function withoutIdleEdges(tokens: Token[]): Token[] {
  const isWordRun = (index: number): boolean => {
    const [set, repeat] = [tokens[index], tokens[index + 1]]
    return (
      set?.kind === 'set' &&
      includes(set.set, WORD) &&
      includes(WORD, set.set) &&
      repeat?.kind === 'repeat' &&
      repeat.max === Infinity
    )
  }
  const setAt = (index: number, step: number): Characters => {
    while (/open|close|repeat/.test(tokens[index]?.kind ?? '')) index += step
    const token = tokens[index]
    return token?.kind === 'set' ? token.set : []
  }
  return tokens.filter((token, index) => {
    if (token.kind !== 'edge' || !/[bB<>]/.test(token.text)) return true
    const isIdle = (index === 0 && isWordRun(1)) || (index === tokens.length - 1 && isWordRun(index - 2))
    const isForeignWord = (set: Characters): boolean => set.length > 0 && includes(without(WORD, ASCII), set)
    if (token.text === 'B' || [setAt(index - 1, -1), setAt(index + 1, 1)].some(isForeignWord))
      throw new Refusal(EDGE_ADVICE)
    return !isIdle
  })
}

/** `.*` takes whole characters as it is. So does `.+`, unless what stands next to it can take part of one. */
function isHarmlessRun(tokens: Token[], index: number): boolean {
  const repeat = tokens[index + 1]
  if (tokens.length > MAX_STUDIED_TOKENS) return false
  if (repeat?.kind !== 'repeat' || repeat.max !== Infinity || repeat.min > 1 || tokens[index + 2]?.kind === 'repeat')
    return false
  if (repeat.min === 0) return !tokens.some(({ kind }) => kind === 'reference')
  const flat = (part: Token[]): Token[] => part.filter(({ kind }) => kind !== 'open' && kind !== 'close')
  const [before, after] = [flat(tokens.slice(0, index)), flat(tokens.slice(index + 2))]
  const isFirm = (token: Token | undefined): boolean =>
    !token || /start|end/.test(token.kind) || (token.kind === 'set' && !isWide(token))
  const hasChoice = tokens.some(
    ({ kind }, at) => kind === 'or' || (kind === 'close' && tokens[at + 1]?.kind === 'repeat'),
  )
  return !hasChoice && isFirm(before.at(-1)) && isFirm(after[0]) && after[1]?.kind !== 'repeat'
}

function isWide(token: Token | undefined): boolean {
  return token?.kind === 'set' && includes(token.set, NON_ASCII)
}

function isOneCharacter(set: Characters): boolean {
  return set.length === 1 && set[0]?.[0] === set[0]?.[1]
}

function spellings(set: Characters, writing: Writing): string[] {
  // Short, and right for text in other encodings too: a byte that starts a character, and those that continue it.
  if (includes(set, NON_ASCII))
    return [`${bracket(without(set, CONTINUATIONS), writing)}${bracket(CONTINUATIONS, writing)}*`]
  const sequences = without(set, ASCII).flatMap(([first, last]) => byteSequences(first, last))
  const ascii = without(set, NON_ASCII)
  const spelt = sequences.map((bytes) => bytes.map((range) => bracket([range], writing)).join(''))
  return ascii.length > 0 ? [bracket(ascii, writing), ...spelt] : spelt
}

/** One byte of the set. No pattern can hold a NUL, so a set with it is spelt by what it lacks. */
function bracket(set: Characters, { escapes }: Writing): string {
  const isNegated = includes(set, only(0))
  const unseen = union([[0x100, LAST_CHARACTER]], escapes ? [] : only(10))
  const bytes = without(isNegated ? complement(set) : set, unseen)
  const spell = (byte: number): string => {
    if (byte === 0x2f && escapes === 'awk') return '\\057'
    return byte === 10 ? '\\n' : byte === 0x5c ? '\\\\' : fromByte(byte)
  }
  if (bytes.length === 0) return isNegated ? '.' : `[^\x01-${fromByte(0xff)}]`
  if (!isNegated && isOneCharacter(bytes)) {
    const text = spell(bytes[0]?.[0] ?? 0)
    return /^[[^]$/.test(text) ? `\\${text}` : /^[.*+?(){}|$]$/.test(text) ? `[${text}]` : text
  }
  // These mean themselves only in certain places.
  const signs = [...']\\[^-'].filter((sign) => includes(bytes, only(sign.charCodeAt(0))))
  const ranges = without(bytes, union(...signs.map((sign) => only(sign.charCodeAt(0)))))
  const listed = ranges.map(([first, last]) => (first === last ? spell(first) : `${spell(first)}-${spell(last)}`))
  const rest = signs.filter((sign) => sign !== ']').map((sign) => spell(sign.charCodeAt(0)))
  const members = [...signs.filter((sign) => sign === ']'), ...listed, ...rest].join('')
  return `[${isNegated ? '^' : ''}${members === '^-' ? '-^' : members}]`
}
