// `\b`, `\<` and `\>`. BusyBox takes any byte outside ASCII for a gap, so it sees the end of a word in `调用foo`.
import { BeyondBusybox } from './call.ts'
import { complement, includes, LAST_CHARACTER, only, union, without, WORD, type Characters } from './characters.ts'
import type { Regex, Token } from './regex-reader.ts'

export const OPEN: Token = { kind: 'open', captures: false }
export const [CLOSE, OR, START, END]: [Token, Token, Token, Token] = [
  { kind: 'close' },
  { kind: 'or' },
  { kind: 'start' },
  { kind: 'end' },
]
const CAPTURE: Token = { kind: 'open', captures: true }
const OPTIONAL: Token = { kind: 'repeat', min: 0, max: 1 }
const ANYTHING: Characters = [[0, LAST_CHARACTER]]
const FOREIGN_LETTERS = without(WORD, [[0, 0x7f]])
const NOTHING: Token = { kind: 'set', set: [] }
const GAP: Token = { kind: 'set', set: complement(WORD) }
/** For sed's `g` it is the end of the last match, which took the gap that this one needs. */
const START_OF_REST: Token = { kind: 'edge', text: '`' }
export const [BEFORE_WORD, AFTER_WORD] = [
  [OPEN, START, OR, GAP, CLOSE],
  [OPEN, GAP, OR, END, CLOSE],
]
/** Each edge is studied with a walk over the pattern. */
const MAX_EDGES = 200

const ADVICE =
  'here `\\b`, `\\B`, `\\<` and `\\>` know only ASCII words, in this place. Leave them out, or match the neighbour: `(^|\\W)`, `(\\W|$)`'

/** Backwards or forwards. */
type Way = -1 | 1

/** What a pattern can match next to a place. It is open if the pattern may end there. */
interface Side {
  set: Characters
  isOpen: boolean
}

/** For a pattern that only tests a text, since it may take in the characters on either side of its match. */
export function withNeighbours({ tokens }: Regex): Token[] {
  return exactEdges(tokens, (way) => (way < 0 ? BEFORE_WORD : AFTER_WORD))
}

export function withoutNeighbours({ tokens }: Regex): Token[] {
  return exactEdges(tokens, () => {
    throw new BeyondBusybox(ADVICE)
  })
}

/** For a substitution: three groups, with the original in the second. Undefined if it needs no neighbour. */
export function betweenNeighbours({ tokens }: Regex): Token[] | undefined {
  const marks: Record<Way, Token> = { [-1]: { kind: 'keep' }, 1: { kind: 'keep' } }
  const marked = exactEdges(tokens, (way) => [marks[way]])
  const [hasBefore, hasAfter] = ([-1, 1] as const).map((way) => {
    if (!marked.includes(marks[way])) return false
    // Every choice must have the edge, for one neighbour to serve them all.
    const closed = marked.map((token) => (token === marks[way] ? NOTHING : token))
    const past = sideOf([OPEN, ...closed, CLOSE], way < 0 ? 0 : closed.length + 1, way < 0 ? 1 : -1)
    if (past.isOpen || past.set.length > 0) throw new BeyondBusybox(ADVICE)
    return true
  })
  if (!hasBefore && !hasAfter) return undefined
  const original = marked.flatMap((token): Token | [] => {
    if (token.kind === 'keep') return []
    return token.kind === 'reference' ? { ...token, group: token.group + 2 } : token
  })
  return [
    hasBefore ? [hasAfter ? START_OF_REST : START, OR, GAP] : [],
    original,
    hasAfter ? [GAP, OR, END] : [],
  ].flatMap((part) => [CAPTURE, ...part, CLOSE])
}

function exactEdges(tokens: Token[], neighbour: (way: Way) => Token[]): Token[] {
  const edges = [...tokens.entries()].flatMap(([index, token]) =>
    token.kind === 'edge' && /[bB<>]/.test(token.text) ? { index, text: token.text } : [],
  )
  if (edges.length > MAX_EDGES) throw new BeyondBusybox(ADVICE)
  const parts = tokens.map((token) => [token])
  for (const { index, text } of edges) {
    const sides = { [-1]: sideOf(tokens, index - 1, -1), 1: sideOf(tokens, index + 1, 1) }
    if (isNarrow(sides[-1]) && isNarrow(sides[1])) continue
    // The way from the edge to its gap, which is away from its word.
    const way = isWord(sides[1]) && /[b<]/.test(text) ? -1 : isWord(sides[-1]) && /[b>]/.test(text) ? 1 : undefined
    if (!way) throw new BeyondBusybox(ADVICE)
    const { set, isOpen } = sides[way]
    const [word, other] = [runAt(tokens, index, way < 0 ? 1 : -1), runAt(tokens, index, way)]
    const takesWholeWord = word?.max === Infinity && includes(word.set, WORD) && (way > 0 || !mayEndInWord(tokens))
    if (isGap(sides[way]) || (isOpen && set.length === 0 && takesWholeWord)) parts[index] = []
    else if (isOpen && set.length === 0) parts[index] = neighbour(way)
    else if (other && isNarrow(sides[way < 0 ? 1 : -1]) && other.max === Infinity && other.min === 0)
      parts.splice(other.index, 2, runFromGap(tokens, other, way, parts), [])
    else throw new BeyondBusybox(ADVICE)
  }
  return parts.flat()
}

/** The search for the next match would then begin inside a word. */
function mayEndInWord(tokens: Token[]): boolean {
  const last = tokens.length - 1
  const endsWord = tokens[last]?.kind === 'edge' || includes(runAt(tokens, last + 1, -1)?.set ?? [], WORD)
  return tokens.some(({ kind }) => kind === 'or') || !(endsWord || isGap(sideOf(tokens, last, -1)))
}

interface Run {
  /** Of its set, which its repeat follows. */
  index: number
  set: Characters
  min: number
  max: number
}

/** The repeated set that stands next to an edge. */
function runAt(tokens: Token[], edge: number, way: Way): Run | undefined {
  const index = way < 0 ? edge - 2 : edge + 1
  const [atom, repeat] = [tokens[index], tokens[index + 1]]
  return atom?.kind === 'set' && repeat?.kind === 'repeat' ? { ...repeat, index, set: atom.set } : undefined
}

/** For the `.*` of `foo\b.*`: it is empty, or begins with a gap. */
function runFromGap(tokens: Token[], { index, set }: Run, way: Way, parts: Token[][]): Token[] {
  const beyond = sideOf(tokens, way < 0 ? index - 1 : index + 2, way)
  const run = [parts[index] ?? [], parts[index + 1] ?? []].flat()
  const gap: Token = { kind: 'set', set: without(set, WORD) }
  const filled = way < 0 ? [...run, gap] : [gap, ...run]
  if (isNarrow(beyond)) return [OPEN, ...filled, CLOSE, OPTIONAL]
  if (beyond.set.length > 0 || !includes(union(set, only(10)), ANYTHING)) throw new BeyondBusybox(ADVICE)
  return [OPEN, ...filled, OR, way < 0 ? START : END, CLOSE]
}

/** BusyBox is right about such a side. */
function isNarrow({ set, isOpen }: Side): boolean {
  return !isOpen && includes(complement(FOREIGN_LETTERS), set)
}

function isWord({ set, isOpen }: Side): boolean {
  return !isOpen && includes(WORD, set)
}

function isGap({ set, isOpen }: Side): boolean {
  return !isOpen && includes(complement(WORD), set)
}

/** Follows every path from the token at `from`, as far as its first character. */
function sideOf(tokens: Token[], from: number, way: Way): Side {
  const groups = groupsOf(tokens)
  const side: Side = { set: [], isOpen: false }
  const places = new Set([from])
  const repeatAfter = (index = -2): { min: number; max: number } => {
    const token = tokens[index + 1]
    return token?.kind === 'repeat' ? token : { min: 1, max: 1 }
  }
  for (const index of places) {
    const token = tokens[index]
    const signs = groups.get(index) ?? []
    const [entrance = 0, exit = 0] = way > 0 ? [signs[0], signs.at(-1)] : [signs.at(-1), signs[0]]
    if (!token) side.isOpen = true
    else if (token.kind === 'start' || token.kind === 'end') side.set = union(side.set, only(10))
    else if (token.kind === 'set' || token.kind === 'reference') {
      side.set = union(side.set, token.kind === 'set' ? token.set : ANYTHING)
      if (repeatAfter(index).min === 0) places.add(index + way)
    } else if (signs.length === 0) places.add(index + way)
    else if (index === entrance) {
      for (const sign of signs) if (sign !== exit) places.add(sign + way)
      if (repeatAfter(signs.at(-1)).min === 0) places.add(exit + way)
    } else {
      places.add(exit + way)
      if (repeatAfter(signs.at(-1)).max > 1) places.add(entrance)
    }
  }
  return side
}

/** For each bracket or bar, the places of all those of its group. The whole pattern counts as one. */
function groupsOf(tokens: Token[]): Map<number, number[]> {
  const whole = [-1]
  const open = [whole]
  const groups = new Map<number, number[]>()
  for (const [index, { kind }] of tokens.entries()) {
    if (kind === 'open') open.push([])
    const signs = (kind === 'close' ? open.pop() : open.at(-1)) ?? whole
    if (kind !== 'open' && kind !== 'or' && kind !== 'close') continue
    signs.push(index)
    groups.set(index, signs)
  }
  whole.push(tokens.length)
  return groups
}
