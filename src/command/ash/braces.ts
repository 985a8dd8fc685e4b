// Brace expansion. It is purely textual in bash too, so each result is put together from pieces of the word.
import type { CommandArgument } from 'unbash'
import { Refusal } from '../applets/call.ts'
import { atomsOf, type Atom } from './atoms.ts'
import type { Pieces, Translation } from './translation.ts'

export type Items = (Atom | string)[]

const MAX_WORDS = 20_000
const TOO_MANY = new Refusal(`braces give at most ${MAX_WORDS} words here; use \`$(seq 1 50000)\` or a loop`)
const SEQUENCE = /^(?:([-+]?\d{1,15})\.\.([-+]?\d{1,15})|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.([-+]?\d{1,15}))?$/

export function hasBraces(word: CommandArgument): boolean {
  if (!word.text.includes('{')) return false
  const atoms = atomsOf(word)
  try {
    const [first, second] = expandBraces(atoms)
    return second !== undefined || first?.length !== atoms.length
  } catch {
    return true
  }
}

/** Where each choice begins in the text, for a word that begins with braces. */
export function choicesAtStart(word: CommandArgument): number[] {
  const atoms = word.text.startsWith('{') ? atomsOf(word) : []
  const commas = cutsFrom(atoms, 0)?.slice(0, -1) ?? []
  return commas.length > 0 ? [0, ...commas].flatMap((index) => atoms[index]?.end ?? []) : []
}

export function translateBraces(translation: Translation, word: CommandArgument): void {
  if (!hasBraces(word)) return
  const pieces = translation.attempt(word, () => expandBraces(atomsOf(word)))?.flatMap(piecesOf)
  if (pieces) translation.replace(word, ...pieces, translation.lostLines(word, pieces))
}

export function expandBraces(atoms: Atom[]): Items[] {
  for (const [open, { bare }] of atoms.entries()) {
    if (bare !== '{' || (open === 0 && atoms[1]?.bare === '}')) continue
    const cuts = cutsFrom(atoms, open)
    const close = cuts?.at(-1)
    if (!cuts || close === undefined) continue
    const inside = atoms.slice(open + 1, close)
    const choices = inside.some((atom) => atom.bare === ',')
      ? cuts.flatMap((cut, index) => expandBraces(atoms.slice((cuts[index - 1] ?? open) + 1, cut)))
      : (sequence(inside.map((atom) => atom.bare ?? '?').join('')) ?? [atoms.slice(open, close + 1)])
    const endings = expandBraces(atoms.slice(close + 1))
    if (choices.length * endings.length > MAX_WORDS) throw TOO_MANY
    return choices.flatMap((choice) => endings.map((ending) => [...atoms.slice(0, open), ...choice, ...ending]))
  }
  return [atoms]
}

/** The places of the commas and the closing brace. Until it has seen a separator, bash takes `}` for text. */
function cutsFrom(atoms: Atom[], open: number): number[] | undefined {
  const commas = []
  for (let [index, depth, hasDots] = [open + 1, 0, false]; index < atoms.length; index++) {
    const bare = atoms[index]?.bare
    if (bare === '{') depth++
    else if (depth > 0) depth -= Number(bare === '}')
    else if (bare === ',') commas.push(index)
    else if (bare === '.') hasDots ||= atoms[index + 1]?.bare === '.' && atoms[index + 2]?.bare !== '}'
    else if (bare === '}' && (hasDots || commas.length > 0)) return [...commas, index]
  }
  return undefined
}

function sequence(text: string): Items[] | undefined {
  const [whole, from = '', to = '', firstLetter, lastLetter = '', step] = SEQUENCE.exec(text) ?? []
  if (!whole) return undefined
  const [first, last] = firstLetter ? [firstLetter.charCodeAt(0), lastLetter.charCodeAt(0)] : [Number(from), Number(to)]
  const stride = (Math.abs(Number(step)) || 1) * (last < first ? -1 : 1)
  const length = Math.floor((last - first) / stride) + 1
  if (length > MAX_WORDS) throw TOO_MANY
  const width = [from, to].some((end) => /^-?0\d/.test(end)) ? Math.max(from.length, to.length) : 0
  return Array.from({ length }, (_, index) => {
    const value = first + index * stride
    // Between Z and a are signs, of which bash drops the backslash.
    if (firstLetter) return [String.fromCharCode(value).replace(/\W/, (sign) => (sign === '\\' ? "''" : `\\${sign}`))]
    return [value < 0 ? `-${String(-value).padStart(width - 1, '0')}` : String(value).padStart(width, '0')]
  })
}

/** Neighbours become one range, so that the edits of other passes inside it are made. */
export function piecesOf(items: Items): Pieces {
  const pieces: Pieces = typeof items[0] === 'object' && items[0].bare === '#' ? ['\\'] : []
  for (const item of items) {
    const last = pieces.at(-1)
    if (typeof item === 'string') pieces.push(item)
    else if (typeof last === 'object' && last.end === item.pos) last.end = item.end
    else pieces.push({ pos: item.pos, end: item.end })
  }
  return [...pieces, ' ']
}
