// ash's patterns match bytes. Where that can show, a pattern becomes a regular expression for whole characters.
import type { Case, SyntaxNode, Word } from 'unbash'
import { shellWord } from '../applets/call.ts'
import { readRegex } from '../applets/regex-reader.ts'
import { withLineBreaks, writeRegex } from '../applets/regex-writer.ts'
import type { Range } from '../pass.ts'
import { atomsOf } from './atoms.ts'
import { isPure, rangeOf, type Translation } from './translation.ts'

/** A character of a pattern, or an expansion in it. */
export type Unit = { isQuoted: boolean } & ({ character: string } | { node: SyntaxNode })

export interface Glob {
  /** As a POSIX extended regular expression without anchors. Absent if it has an expansion. */
  regex?: string
  /** Whether matching bytes may give another result, by what the text itself spells. */
  countsCharacters: boolean
  /** How many characters it matches, or 0 if it has a star. */
  width: number
  /** Unquoted, so that their values are patterns too. */
  variables: Range[]
}

/** `one` matches any non-ASCII character, and `wide` some of them. An expansion has no regex. */
type Token = { regex?: string; kind: 'star' | 'one' | 'wide' | 'exact' }

const BRACKET = /^\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]/u
const ONLY_ASCII_MEMBERS = /^(?:\[:x?digit:\]|(?!\[:)\p{ASCII})*$/u
/** Stand for a quoted character and for an expansion while brackets are found. */
const [QUOTED, EXPANSION] = ['q', 'x']

export function unitsOf(word: Word): Unit[] {
  const quoted = (text: string): Unit[] => [...text].map((character) => ({ character, isQuoted: true }))
  const inside = (node: SyntaxNode, isQuoted: boolean): Unit[] => {
    if (node.type === 'DoubleQuoted' || node.type === 'LocaleString')
      return node.parts.flatMap((part) => inside(part, true))
    const isLiteral = node.type === 'Literal' || node.type === 'SingleQuoted' || node.type === 'AnsiCQuoted'
    return isLiteral ? quoted(node.value) : [{ node, isQuoted }]
  }
  return atomsOf(word).flatMap(({ bare, escaped = '', node }) =>
    node ? inside(node, false) : bare ? [{ character: bare, isQuoted: false }] : quoted(escaped),
  )
}

/** `isShortest` is for `#` and `%`, which stop at the first byte that will do. */
export function readGlob(units: Unit[], isShortest = false): Glob {
  const tokens = tokensOf(units)
  const ones = tokens.filter(({ kind }) => kind === 'one')
  // Next to a star, one byte of a character is as good as all of it.
  const isAbsorbed = (token: Token): boolean =>
    [-1, 1].some((side) => tokens[tokens.indexOf(token) + side]?.kind === 'star')
  const regexes = tokens.map(({ regex }) => regex)
  return {
    regex: regexes.includes(undefined) ? undefined : regexes.join(''),
    countsCharacters:
      tokens.some(({ kind }) => kind === 'wide') ||
      ones.some((one) => isShortest || ones.length > 1 || !isAbsorbed(one)),
    width: tokens.some(({ kind }) => kind === 'star') ? 0 : tokens.length,
    variables: units.flatMap((unit) =>
      'node' in unit && !unit.isQuoted && isPure(unit.node) ? rangeOf(unit.node) : [],
    ),
  }
}

/** The units as parts of a regular expression. In a bracket nothing needs an escape. */
export function escapedInRegex(units: Unit[]): (string | Unit)[] {
  const shape = shapeOf(units)
  let bracketEnd = 0
  return units.map((unit, index) => {
    if (index >= bracketEnd) bracketEnd = index + (BRACKET.exec(shape.slice(index))?.[0].length ?? 0)
    if ('node' in unit) return { ...unit, isQuoted: unit.isQuoted && index >= bracketEnd }
    return unit.isQuoted && index >= bracketEnd ? literally(unit.character) : unit.character
  })
}

/** One word for ash, and the number that each group of the original has in it. */
export function regexForBytes(
  translation: Translation,
  place: Range,
  text: string,
  isTest = false,
): { word: string; groups?: number[] } {
  const regex = readRegex(text, { syntax: 'extended' })
  const written =
    regex && translation.attempt(place, () => writeRegex(regex, { isExtended: true, escapes: 'sed', isTest }))
  return { word: shellWord(written?.isNeeded ? withLineBreaks(written.text) : text), groups: written?.groups }
}

/**
 * For a pattern with an expansion, the call that stops the command if the subject's bytes would mislead it.
 * Undefined if they cannot.
 */
export function checkOfBytes(glob: Glob, subject: string): (string | Range)[] | undefined {
  if (!glob.countsCharacters && glob.variables.length === 0) return undefined
  const pattern = glob.countsCharacters ? ['?'] : glob.variables
  return [`__dsh_check_pattern ${subject} "`, ...pattern, '"']
}

export function translateCase(translation: Translation, node: Case): void {
  let subject: string | undefined
  const kept = (): string => (subject ??= `"$${translation.keep(node.word, rangeOf(node.word))}"`)
  for (const pattern of node.items.flatMap((item) => item.pattern)) {
    const glob = readGlob(unitsOf(pattern))
    if (glob.regex !== undefined && glob.countsCharacters) {
      const { word } = regexForBytes(translation, pattern, `^${glob.regex}$`)
      translation.replace(pattern, `"$${translation.step(pattern, `__dsh_same_if_matched ${kept()} ${word}`)}"`)
    } else if (checkOfBytes(glob, '')) {
      translation.step(pattern, ...(checkOfBytes(glob, kept()) ?? []))
    }
  }
  // The step has the word's range, and so the word's own edits. This one must stay outside it.
  if (subject)
    translation.replace(
      { pos: node.pos, end: node.word.end },
      `case ${subject}`,
      translation.lostLines({ pos: node.pos, end: node.word.pos }, []),
    )
}

/** The names that ash finds cannot be changed, so the command stops if they are not those that bash finds. */
export function checkFileGlob(translation: Translation, word: Word): void {
  if (!/[?[]/.test(word.text) || word.text.includes('://') || !isPure(word)) return
  const start = atomsOf(word).findLast(({ bare }) => bare === '/')?.end ?? word.pos
  const units = unitsOf(word)
  const name = units.slice(units.findLastIndex((unit) => 'character' in unit && unit.character === '/') + 1)
  const { regex, countsCharacters } = readGlob(name)
  const pattern = translation.textOf({ pos: start, end: word.end })
  if (regex === undefined || !countsCharacters || /["'{]|^-/.test(pattern)) return
  const folder = start > word.pos ? [{ pos: word.pos, end: start }] : []
  const { word: matcher } = regexForBytes(translation, word, `^${regex}$`)
  translation.step(
    word,
    `__dsh_check_glob ${matcher} ${shellWord(pattern)} `,
    ...folder,
    pattern.startsWith('.') ? '.*' : '*',
  )
}

function tokensOf(units: Unit[]): Token[] {
  const shape = shapeOf(units)
  const tokens: Token[] = []
  for (let index = 0, unit; (unit = units[index]); index++) {
    const length = BRACKET.exec(shape.slice(index))?.[0].length ?? 0
    if (length > 2) {
      tokens.push(bracketOf(units.slice(index + 1, index + length - 1)))
      index += length - 1
    } else if ('node' in unit) tokens.push({ kind: 'exact' })
    else if (shape[index] === '*') tokens.push({ kind: 'star', regex: '.*' })
    else if (shape[index] === '?') tokens.push({ kind: 'one', regex: '.' })
    else tokens.push({ kind: 'exact', regex: literally(unit.character) })
  }
  return tokens
}

function bracketOf(units: Unit[]): Token {
  const isNegated = /^[!^]/.test(shapeOf(units))
  const members = units.slice(Number(isNegated)).map((unit) => {
    if ('node' in unit) return undefined
    return unit.isQuoted && /[-\]^[]/.test(unit.character) ? { sign: unit.character } : unit.character
  })
  // These mean themselves only in certain places.
  const signs = (wanted: string): string =>
    [...wanted].filter((sign) => members.some((member) => typeof member === 'object' && member.sign === sign)).join('')
  const listed = signs(']') + members.filter((member) => typeof member === 'string').join('') + signs('[^-')
  const kind = ONLY_ASCII_MEMBERS.test(listed) ? (isNegated ? 'one' : 'exact') : 'wide'
  return { kind, regex: members.includes(undefined) ? undefined : `[${isNegated ? '^' : ''}${listed}]` }
}

/** One UTF-16 unit for each unit. */
function shapeOf(units: Unit[]): string {
  const shapeOfOne = (unit: Unit): string =>
    'node' in unit ? EXPANSION : unit.isQuoted || unit.character.length > 1 ? QUOTED : unit.character
  return units.map(shapeOfOne).join('')
}

function literally(character: string): string {
  return character.replace(/[.[\\()*+?{|^$]/, '\\$&')
}
