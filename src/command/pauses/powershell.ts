import { windowsTimeoutSeconds } from './windows-timeout.ts'

/** Text that is never a command: comments, here-strings and strings. One that is left open runs to the end. */
const INERT = [
  /<#[^]*?(?:#>|$)/,
  /#[^\r\n]*/,
  /@'[ \t]*\r?\n(?:[^]*?\n)??(?:'@|$)/,
  /@"[ \t]*\r?\n(?:[^]*?\n)??(?:"@|$)/,
  /'[^']*'?/,
  /"[^]*?(?:(?<!`)(?:``)*"|$)/,
]
const TOKEN = new RegExp(
  [...INERT, /`\r?\n/, /[\d*]?>>?(?:&\d)?/, /&&|\|\||[;|&(){}\n]/, /`[^]/, /[^\s;|&(){}'"`>]+/]
    .map(({ source }) => source)
    .join('|'),
  'g',
)
const SEPARATOR = /^(?:&&|\|\||[;|&(){}\n])$/
/** Their blocks run at once. Any other block may be a job's, a function's or a value. */
const RUNS_ITS_BLOCK = /^(?:if|elseif|else|for|foreach|while|do|try|catch|finally|foreach-object|%|&|\.)$/i

interface Level {
  /** The words of the command being read. */
  words: string[]
  /** Pauses of the statement being read, which a final `&` would send to the background. */
  pending: number
  longest: number
  /** The length of the pauses just before this command. */
  run: number
  counts: boolean
}

/** Like `longestBashPause`. No parser for PowerShell is at hand, so this reads only words, strings and brackets. */
export function longestPowerShellPause(command: string): number {
  const outer: Level[] = []
  let level = newLevel(true)
  let previous = ''
  for (const [token] of powerShellTokens(command)) {
    if (/^(?:<?#|`\r?\n)/.test(token)) continue
    const isCallOperator = token === '&' && level.words.length === 0 && previous !== '}'
    previous = token
    if (!SEPARATOR.test(token) || isCallOperator) level.words.push(token)
    else if (token === '(' || token === '{') {
      outer.push(level)
      level = newLevel(token === '(' || runsItsBlock(level.words))
    } else if (token === ')' || token === '}') {
      endCommand(level, ';')
      const inner = level
      const enclosing = outer.pop()
      if (!enclosing) return 0
      level = enclosing
      if (inner.counts) level.pending = Math.max(level.pending, inner.longest)
      // `else` may follow a block, and a bracket is an argument of unknown value.
      level.words = token === '}' && inner.counts ? [] : [...level.words.slice(0, 8), token]
    } else endCommand(level, token)
  }
  return outer.length === 0 ? level.longest : 0
}

/** Words, strings, comments, brackets and separators. The last is a newline. */
export function powerShellTokens(command: string): Iterable<RegExpExecArray> {
  return `${command}\n`.matchAll(TOKEN)
}

/** `ForEach-Object -Parallel` may turn out to be a job. */
function runsItsBlock([first = '', ...others]: string[]): boolean {
  return RUNS_ITS_BLOCK.test(first) && !others.some((word) => /^-(?:parallel|asjob)$/i.test(word))
}

function newLevel(counts: boolean): Level {
  return { words: [], pending: 0, longest: 0, run: 0, counts }
}

function endCommand(level: Level, separator: string): void {
  if (level.words.length > 0) {
    const seconds = secondsOf(level.words)
    level.run = seconds === undefined ? 0 : level.run + seconds
    level.pending = Math.max(level.pending, level.run)
    level.words = []
  }
  if (separator === '&') level.pending = level.run = 0
  if (separator === '||') level.run = 0
  if (separator !== ';' && separator !== '\n') return
  level.longest = Math.max(level.longest, level.pending)
  level.pending = 0
}

function secondsOf(allWords: string[]): number | undefined {
  const redirect = allWords.findIndex((word) => /^[\d*]?>/.test(word))
  const words = allWords.slice(allWords[0] === '&' ? 1 : 0, redirect < 0 ? undefined : redirect)
  if (!/^(?:start-)?sleep$/i.test(words[0] ?? '')) return windowsTimeoutSeconds(words)
  const [, parameter = 's', amount] = /^(?:-(\w+)(?:: ?| ))?(\d+(?:\.\d+)?)$/.exec(words.slice(1).join(' ')) ?? []
  if (amount === undefined) return undefined
  const name = parameter.toLowerCase()
  if ('seconds'.startsWith(name)) return Number(amount)
  return name === 'ms' || 'milliseconds'.startsWith(name) ? Number(amount) / 1000 : undefined
}
