import { messageOf } from '../../base/unknown.ts'

const MAX_PATTERN_LENGTH = 1000
/** How other languages ask for flags. `m` is always on. */
const LEADING_FLAGS = /^\(\?([ims]+)\)/
/** Without a flag, `/api/` is more likely a path. */
const CASELESS_LITERAL = /^\/(.+)\/i$/s

/** `wait_for`, compiled. Only a worker may run it: see jobs/output-watch.ts. */
export function checkPattern(pattern: unknown): RegExp | undefined {
  if (pattern === undefined || pattern === null || pattern === '') return undefined
  if (typeof pattern !== 'string' || pattern.length > MAX_PATTERN_LENGTH)
    throw new Error(`invalid wait_for: expected a regular expression of at most ${MAX_PATTERN_LENGTH} characters`)
  // JavaScript would take this for a list of letters, and the wait would run to its timeout.
  const posixClass = /\[:(?:alnum|alpha|blank|digit|lower|print|punct|space|upper|xdigit):\]/.exec(pattern)?.[0]
  if (posixClass) throw new Error(`invalid wait_for: JavaScript has no ${posixClass}; write \\d, \\s, \\w or a range`)
  // Unicode mode only where it is needed, since it refuses harmless escapes such as `\:`.
  const unicode = /\\[pPu]\{/.test(pattern) ? 'u' : ''
  const source = pattern.replace(CASELESS_LITERAL, '(?i)$1')
  const flags = new Set(`gm${unicode}${LEADING_FLAGS.exec(source)?.[1] ?? ''}`)
  try {
    return new RegExp(source.replace(LEADING_FLAGS, ''), [...flags].join(''))
  } catch (error) {
    const cause = messageOf(error).split(': ').at(-1)
    throw new Error(`invalid wait_for: ${JSON.stringify(pattern)} is not a JavaScript regular expression (${cause})`, {
      cause: error,
    })
  }
}
