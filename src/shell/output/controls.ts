// How the model is shown the control characters that carry meaning.
import { withoutEscapes } from './text.ts'

/** The lines of a diff, but for its headers. */
const REMOVED = /^(?:-(?!--(?: |\r?$))|< )/
const ADDED = /^(?:\+(?!\+\+ )|> )/
const CHANGED = /^! /
/** What grep -n and comm put before a line. */
const POSITION = /^(?:[^\s:]+:)?\d+:|^\t+/

/** What a diff or a failed assertion puts before each of the two texts that it compares. */
const SIDE = /^(?:[<>!] |[-+] ?|\s*(?:expected|received|actual|got)\b:?\s*)/i
// oxlint-disable no-control-regex
const TO_FIRST_COLUMN = /\x1b\[[01]?G/g
const JUMP = /\x1b(?=\[(?:\d*[ABDEFGd]|[\d;]*[Hf]))/g
const HAS_JUMP = new RegExp(JUMP.source)

/** Where the cursor jumps between two texts on a line, they must not read as one: the jump is spelt out. */
export function showJumps(text: string): string {
  if (!HAS_JUMP.test(text)) return text
  return text.replace(TO_FIRST_COLUMN, '\r').replace(/[^\r\n]+/g, (line) => {
    const jumps = Array.from(line.matchAll(JUMP), ({ index }) => index)
    const pieces = [0, ...jumps].map((start, number) => line.slice(start, jumps[number]))
    const hasText = pieces.map((piece) => withoutEscapes(piece) !== '')
    const [first, last] = [hasText.indexOf(true), hasText.lastIndexOf(true)]
    return pieces.map((piece, number) => (number > first && number <= last ? `␛${piece.slice(1)}` : piece)).join('')
  })
}

/** Puts their escape sequences back into the two sides of a comparison that differ in nothing else. */
export function showTellingEscapes(shown: string, printed: string): string {
  const sides = printed.split(/\r?\n/).filter((line) => SIDE.test(line))
  const alike = Map.groupBy(sides, (line) => withoutEscapes(line.replace(SIDE, '')))
  const kinds = (lines: string[], part: (line: string) => unknown): number => new Set(lines.map(part)).size
  const differing = [...alike.values()].filter(
    (lines) => kinds(lines, (line) => SIDE.exec(line)?.[0]) > 1 && kinds(lines, (line) => line.replace(SIDE, '')) > 1,
  )
  const telling = Map.groupBy(differing.flat(), withoutEscapes)
  if (telling.size === 0) return shown
  return shown.replace(/[^\n]+/g, (line) => telling.get(line)?.shift()?.replaceAll('\x1b', '␛') ?? line)
}

/** A lone CR and NUL become their pictures. CRLF is a plain line end, unless line ends are what tells lines apart. */
export function showControls(text: string): string {
  const marked = text.includes('\r\n') ? markLineEnds(text.split('\n')) : text
  return marked.replaceAll('\r', '␍').replaceAll('\0', '␀')
}

/**
 * Every line keeps its CR if a `#!` line has one, if a diff's two sides end differently, or if a line is there with both
 * ends. One marked line would say that the others have none.
 */
function markLineEnds(lines: string[]): string {
  const unfinished = lines.pop() ?? ''
  const withLf = lines.filter((line) => !endsInCrlf(line))
  const withCrlf = lines.filter(endsInCrlf)
  const has = (some: string[], kind: RegExp): boolean => some.some((line) => kind.test(line))
  const differs = (one: RegExp, other: RegExp): boolean => has(withCrlf, one) && has(withLf, other)
  const isMixedDiff = differs(REMOVED, ADDED) || differs(ADDED, REMOVED) || differs(CHANGED, CHANGED)
  const twins = new Set(withLf.filter((line) => /[\p{L}\d]/u.test(line)).map((line) => line.replace(POSITION, '')))
  const hasTwins = withCrlf.some((line) => twins.has(line.slice(0, -1).replace(POSITION, '')))
  const isTelling = hasTwins || isMixedDiff || has(withCrlf, /^#!/)
  return [...lines.map((line) => (endsInCrlf(line) && !isTelling ? line.slice(0, -1) : line)), unfinished].join('\n')
}

function endsInCrlf(line: string): boolean {
  return line.endsWith('\r')
}
