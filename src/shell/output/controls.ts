// How the model is shown the control characters that carry meaning.

/** The lines of a diff, but for its headers. */
const REMOVED = /^(?:-(?!--(?: |\r?$))|< )/
const ADDED = /^(?:\+(?!\+\+ )|> )/
const CHANGED = /^! /
/** What grep -n and comm put before a line. */
const POSITION = /^(?:[^\s:]+:)?\d+:|^\t+/

/** A lone CR and NUL become their pictures. CRLF is a plain line end, unless line ends are what tells lines apart. */
export function showControls(text: string): string {
  const marked = text.includes('\r\n') ? markLineEnds(text.split('\n')) : text
  return marked.replaceAll('\r', '␍').replaceAll('\0', '␀')
}

/** Leaves its CR on a line that is also there with LF, and on the changed lines of a diff whose two sides end differently. */
function markLineEnds(lines: string[]): string {
  const unfinished = lines.pop() ?? ''
  const withLf = lines.filter((line) => !endsInCrlf(line))
  const withCrlf = lines.filter(endsInCrlf)
  const has = (some: string[], kind: RegExp): boolean => some.some((line) => kind.test(line))
  const differs = (one: RegExp, other: RegExp): boolean => has(withCrlf, one) && has(withLf, other)
  const isMixedDiff = differs(REMOVED, ADDED) || differs(ADDED, REMOVED) || differs(CHANGED, CHANGED)
  const twins = new Set(withLf.filter((line) => /[\p{L}\d]/u.test(line)).map((line) => line.replace(POSITION, '')))
  const isTelling = (line: string): boolean =>
    twins.has(line.slice(0, -1).replace(POSITION, '')) ||
    (isMixedDiff && [REMOVED, ADDED, CHANGED].some((kind) => kind.test(line)))
  return [...lines.map((line) => (endsInCrlf(line) && !isTelling(line) ? line.slice(0, -1) : line)), unfinished].join(
    '\n',
  )
}

function endsInCrlf(line: string): boolean {
  return line.endsWith('\r')
}
