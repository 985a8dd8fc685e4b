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
  type Characters,
} from './characters.ts'
import type { Regex, Token } from './regex-reader.ts'
import { CLOSE, OPEN, withNeighbours, withoutNeighbours } from './word-edges.ts'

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
  /** Whether it counts only that it matches, and not what. */
  isTest?: boolean
}

const ASCII: Characters = [[0, 0x7f]]
const SURROGATES: Characters = [[0xd800, 0xdfff]]
const CONTINUATIONS: Characters = [[0x80, 0xbf]]
/** A longer pattern is rewritten whether it needs it or not, which takes less time to decide. */
const MAX_STUDIED_TOKENS = 200
const MAX_UNROLLED_TOKENS = 500
/** Spelling a class such as `\w` takes a millisecond. */
const SPELLINGS = new WeakMap<Characters, Record<string, string[]>>()

export function writeRegex(regex: Regex, writing: Writing): Written {
  const { isBytewise } = regex
  const tokens = unrolled(
    regex.hasAsciiWords ? regex.tokens : (writing.isTest ? withNeighbours : withoutNeighbours)(regex),
  )
  const sign = (text: string): string => (writing.isExtended ? text : `\\${text}`)
  const written: Written = { text: '', isNeeded: regex.isForeign || tokens.length !== regex.tokens.length, groups: [0] }
  let groupCount = 0

  function atom(set: Characters, index: number): string {
    if (isBytewise || includes(ASCII, set)) return bracket(set, writing)
    if (includes(set, NON_ASCII) && isHarmlessRun(tokens, index)) return bracket(set, writing)
    const isRepeated = tokens[index + 1]?.kind === 'repeat'
    const known = SPELLINGS.get(set) ?? {}
    const choices = (known[writing.escapes ?? 'none'] ??= spellings(set, writing))
    SPELLINGS.set(set, known)
    written.isNeeded ||= isRepeated || !isOneCharacter(set)
    const isWholeChoice = /^(?:open|or) (?:or|close)$/.test(`${tokens[index - 1]?.kind} ${tokens[index + 1]?.kind}`)
    if (isWholeChoice || (choices.length === 1 && !isRepeated)) return choices.join(sign('|'))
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

/** The matcher copies a group for a count or a `+`, and its copies forget their anchors. Of ours, the last one captures. */
function unrolled(tokens: Token[]): Token[] {
  const done: Token[] = []
  const opens: number[] = []
  let start = 0
  for (const token of tokens) {
    if (token.kind === 'open') opens.push(done.length)
    if (token.kind === 'close') start = opens.pop() ?? 0
    const isCopied = token.kind === 'repeat' && token.max > 1 && (token.min > 0 || token.max < Infinity)
    const group = isCopied && done.at(-1)?.kind === 'close' ? done.slice(start) : []
    if (!isCopied || !group.some(({ kind }) => /^(?:start|end|edge)$/.test(kind))) {
      done.push(token)
      continue
    }
    const needed = Math.max(token.min - 1, 0)
    const spare = token.max === Infinity ? 1 : token.max - 1 - needed
    if ((needed + spare) * group.length > MAX_UNROLLED_TOKENS || group.some(({ kind }) => kind === 'reference'))
      throw new Refusal('here a repeated group cannot hold `^` or `$`. Put them outside it')
    const copy = group.map((each): Token => (each.kind === 'open' ? { kind: 'open', captures: false } : each))
    const times = (count: number, part: Token[]): Token[] => Array.from({ length: count }, () => part).flat()
    const optional: Token = { kind: 'repeat', min: 0, max: token.max === Infinity ? Infinity : 1 }
    const whole = [OPEN, ...times(needed, copy), ...times(spare, [...copy, optional]), ...group, CLOSE]
    done.splice(start, Infinity, ...whole, ...(token.min === 0 ? [optional] : []))
  }
  return done
}

/** Only for sed does the writer keep a line break in a class, and it spells it `\n`. */
export function withLineBreaks(text: string): string {
  return text.replace(/\\[^]/g, (escape) => (escape === '\\n' ? '\n' : escape))
}

/** For ripgrep, which matches characters. It takes the first choice that fits, so the longest comes first. */
export function writeForPerl({ tokens, namesCr }: Regex, spansLines: boolean): string {
  const keepsOrder = tokens.some(({ kind }) => kind === 'reference')
  const groups: string[][][] = [[[]]]
  const closed = (): string =>
    (groups.pop() ?? [])
      .toSorted((a, b) => (keepsOrder ? 0 : b.length - a.length))
      .map((choice) => choice.join(''))
      .join('|')
  for (const token of tokens) {
    if (token.kind === 'open') groups.push([[]])
    else if (token.kind === 'or') groups.at(-1)?.push([])
    else {
      const text = token.kind === 'close' ? `(${closed()})` : inPerl(token, namesCr, spansLines)
      groups.at(-1)?.at(-1)?.push(text)
    }
  }
  return closed()
}

function inPerl(token: Token, seesCr: boolean, spansLines: boolean): string {
  switch (token.kind) {
    case 'set': {
      const ranges = without(token.set, union(spansLines ? [] : union(only(10), seesCr ? [] : only(13)), SURROGATES))
      return `[${ranges.map((range) => range.map((point) => `\\x{${point.toString(16)}}`).join('-')).join('')}]`
    }
    case 'repeat':
      return `{${token.min},${token.max === Infinity ? '' : token.max}}`
    case 'reference':
      return `\\g{${token.group}}`
    case 'edge':
      return { '<': '\\b(?=\\w)', '>': '\\b(?<=\\w)', '`': '^', "'": '$' }[token.text] ?? `\\${token.text}`
    default:
      return token.kind === 'start' ? '^' : spansLines ? '\\z' : seesCr ? '$' : '(?=\\r?$)'
  }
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
