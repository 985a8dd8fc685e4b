// Rewrites an awk program so that it counts and matches characters, as gawk does. BusyBox's awk sees bytes.
import channelFile from '../channel.sh'
import { definitionsIn, library, quoteForLauncher, reachedFrom } from '../script.ts'
import functionsFile from './awk.sh'
import { Refusal } from './call.ts'
import { isPlainFormat, withoutMacros } from './clock.ts'
import { withCasedLetters } from './letter-case.ts'
import { readRegex, withHighBytes } from './regex-reader.ts'
import { withLineBreaks, writeRegex, type Writing } from './regex-writer.ts'

interface Token {
  text: string
  /** What is written in its place. */
  code: string
  /** The blanks and comments before it. */
  gap: string
  /** For an opening bracket, the index of the closing one. */
  partner?: number
}

/** What awk does with a pattern. */
export type Use = 'test' | 'match' | 'groups' | 'separator'

/** Indexes of tokens. */
type Span = [start: number, end: number]

const GAP = /(?:[ \t]|\\\n|#.*)*/y
const GAP_WITH_BREAKS = /(?:\s|\\\n|#.*)*/y
const TOKEN = /"(?:\\[^]|[^"\\\n])*"|[A-Za-z_]\w*|\d[\d.]*|\+\+|--|&&|\|\||[<>=!]=|[^]/y
const PATTERN_PIECE = /\\[^]|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\\n]){0,500}\]|[^/\\\n]/y
/** After these a slash divides. */
const ENDS_VALUE = /^(?!(?:print|printf|return|else|do|in)$)(?:[\w")\]]|\+\+|--|\/.)/
const CONTINUES_LINE = /^(?:[,?:]|&&|\|\|)$/
const ENDS_PRINT = /^[;>|\n]$/
const ENDS_ASSIGNMENT = /^[;,\n]$/
const ENDS_OPERAND = /^(?:[;,{?:>|~\n]|&&|\|\||in)$/
/** A conversion that counts characters, takes its width from an argument, or has a flag that BusyBox lacks. */
const COUNTS = /%[-+ #0]*(?:[\d.]+s|[\d.]*[*l]|'|\\047)/
/** It rounds a number, or ends in `%%`, after which sprintf leaves stray bytes. */
const WRONG_ON_WINDOWS = /%[-+ #0'\d.]*[efgEG]|%%"$/
const GAWK_ONLY: Record<string, string | undefined> = Object.assign(Object.create(null), {
  asort: 'Pipe the output through sort',
  PROCINFO: 'Pipe the output through sort',
  patsplit: 'Loop with match()',
  FPAT: 'Loop with match(), or use Python',
  FIELDWIDTHS: 'Use substr()',
  strtonum: 'Add 0',
  BEGINFILE: 'Test `FNR == 1`',
  ENDFILE: 'Test `FNR == 1`',
  switch: 'Use `if`',
})

/** A new shell runs this for a pattern that is known only at run time. */
const ASK_FOR_PATTERN = quoteForLauncher(
  `${library(channelFile)}__dsh_fitted eval "__dsh_regex_for $1 $2" && eval "$__dsh_code" && { printf '%s\\n' "$__dsh_regex" >"$3" || __dsh_tell note 'awk stopped, since it needs a temp file for a pattern in a variable. Write the pattern out'; }`,
)
const FUNCTIONS = definitionsIn(
  withHighBytes(withCasedLetters(functionsFile.slice(0, functionsFile.lastIndexOf("'")))).replace(
    '"ASK_FOR_PATTERN"',
    () => JSON.stringify(`eval ${ASK_FOR_PATTERN}`),
  ),
)

export function rewriteProgram(source: string, isOnWindows: boolean): string {
  return new Program(source, isOnWindows).rewritten()
}

export function refuseGawkOnly(text: string): void {
  if (GAWK_ONLY[text]) throw new Refusal(`this shell's awk is BusyBox's, which has no ${text}. ${GAWK_ONLY[text]}`)
}

/** For a pattern that awk unescapes first. */
export function inString(text: string, use: Use): string {
  const value = asValue(text.replace(/\\([\\"])/g, '$1'), use)
  return value?.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n') ?? text
}

/** For the text of a pattern as awk has it at run time. Undefined if it can stay. */
export function asValue(text: string, use: Use): string | undefined {
  if (use === 'separator' && !text) throw new Refusal('here awk would split into bytes. Loop with substr()')
  // As a separator, one character stands for itself, even `.`.
  const written = use === 'separator' && [...text].length === 1 ? undefined : fitted(text, use, 'sed')
  return written && withLineBreaks(written)
}

class Program {
  private readonly tokens: Token[]
  /** The literal patterns that a function has taken. The others only test. */
  private readonly taken = new Set<Token>()
  private mostValues = 0

  constructor(
    private readonly source: string,
    private readonly isOnWindows: boolean,
  ) {
    this.tokens = tokensOf(source)
  }

  rewritten(): string {
    this.tokens.forEach((token, index) => this.fit(token, index))
    const text = this.tokens.map(({ gap, code }) => gap + code).join('')
    // An awk function has a fixed number of parameters.
    const values = Array.from({ length: this.mostValues || 1 }, (_, index) => `v${index + 1}`)
    const functions = reachedFrom(text, FUNCTIONS)
      .join('')
      .replaceAll('VALUES', values.join(', '))
      .replace('AS_ONE_TEXT', values.join(' '))
      .replace('INTO_LIST', values.map((name, index) => `list[${index + 1}] = ${name}`).join('; '))
    return functions ? `${text}\n${functions}` : text
  }

  private fit(token: Token, index: number): void {
    const { text } = token
    const [first, second, third] = this.argumentsAt(index + 1)
    refuseGawkOnly(text)
    switch (text) {
      case ']':
        if (this.textAt(index + 1) === '[') throw new Refusal('here awk has no arrays of arrays. Write `a[i, j]`')
        return
      case '~':
        return this.pattern([index + 1, this.endOf(index + 1, ENDS_OPERAND)], 'test')
      case 'FS':
        if (this.textAt(index + 1) === '=')
          this.pattern([index + 2, this.endOf(index + 2, ENDS_ASSIGNMENT)], 'separator')
        return
      case 'split':
        if (third && this.textAt(third[0]) === '""') return this.respell(index, '__dsh_split')
        return third && this.pattern(third, 'separator')
      case 'sub':
      case 'gsub':
        if (second && this.isOnWindows && !this.isPlainText(second)) this.surround(second, '__dsh_replacement(', ')')
        return first && this.pattern(first, 'match')
      case 'asorti':
        if (third || !second)
          throw new Refusal('here awk has asorti() only with two arrays. Or pipe the output through sort')
        return this.respell(index, '__dsh_asorti')
      case 'gensub':
        return first && this.pattern(first, 'groups')
      case 'toupper':
      case 'tolower':
        return first && this.surround([index, first[1] + 1], '__dsh_cased(', `, ${Number(text === 'toupper')})`)
      case '$':
        // That is how a program asks for the number in a text.
        if (/^\w+ \+ 0 \W?$/.test([1, 2, 3, 4].map((step) => this.textAt(index + step)).join(' ')))
          this.surround([index, index + 2], '__dsh_decimal(', ')')
        return
      case 'match':
        if (!first || !second) return
        this.pattern(second, 'match')
        this.surround(first, '__dsh_text = (', ')')
        if (third) return this.matchIntoArray(index, second, third)
        return this.surround([index, second[1] + 1], '__dsh_matched(', ')')
      case 'substr':
      case 'index':
        return this.respell(index, `__dsh_${text}`)
      case 'length':
        return this.length(index, first)
      case 'printf':
      case 'sprintf':
        return this.format(token, index)
      case 'mktime':
        return this.isOnWindows ? this.respell(index, '__dsh_mktime') : undefined
      case 'strftime':
        if (!first || !this.isOnWindows) return
        if (third) throw new Refusal("here awk's strftime() takes no third argument. Put TZ=UTC before awk")
        if (
          first[1] > first[0] + 1 ||
          !this.textAt(first[0]).startsWith('"') ||
          !isPlainFormat(withoutMacros(this.textAt(first[0])))
        )
          throw new Refusal(
            "here awk's strftime() takes only a literal format with the usual conversions. Use date -d @SECONDS",
          )
        this.respell(first[0], withoutMacros(this.textAt(first[0])))
        return second && this.respell(index, '__dsh_strftime')
      default:
        if (/^\/./.test(text) && !this.taken.has(token)) this.pattern([index, index + 1], 'test')
        else if (this.isOnWindows && text.startsWith('"/tmp/') && /^[<>]$/.test(this.textAt(index - 1)))
          this.respell(index, `(ENVIRON["TMPDIR"] "${text.slice(5)})`)
    }
  }

  private pattern([start, end]: Span, use: Use): void {
    const token = this.tokens[start]
    if (!token || end <= start) return
    const text = token.text.slice(1, -1)
    if (end === start + 1 && /^\/./.test(token.text)) {
      this.taken.add(token)
      return this.respell(start, `/${fitted(text, use, 'awk') ?? text}/`)
    }
    if (end === start + 1 && /^"./.test(token.text)) return this.respell(start, `"${inString(text, use)}"`)
    this.surround([start, end], '__dsh_pattern(', `, "${use}")`)
  }

  /** gensub() tells the groups, each behind a mark. The array stays where it is, as an argument of our function. */
  private matchIntoArray(index: number, [start, end]: Span, array: Span): void {
    const { text = '', code = '' } = this.tokens[start] ?? {}
    const regex =
      end === start + 1 && /^\/./.test(text) && readRegex(text.slice(1, -1), { syntax: 'extended', escapes: 'awk' })
    const written = regex && writeRegex(regex, { isExtended: true, escapes: 'awk' })
    if (!written || /"(?:start|length)"\s*\]/.test(this.source) || written.groups.some((number) => number > 9))
      throw new Refusal(
        "here awk's match() fills an array only with the texts of a few groups of a /literal/. Use sed -E",
      )
    const marks = written.groups.map((number) => `\\001${number ? `\\\\${number}` : '&'}`).join('')
    this.respell(index, '__dsh_groups(match')
    this.respell(array[0] - 1, `), gensub(${code}, "${marks}\\001", 1, __dsh_text), ${written.groups.length},`)
  }

  private length(index: number, argument: Span | undefined): void {
    const isName = argument && argument[1] === argument[0] + 1
    if (isName && mayBeArray(this.textAt(argument[0]), this.source)) return
    const hasBrackets = this.textAt(index + 1) === '('
    this.respell(index, hasBrackets ? '__dsh_length' : '__dsh_length($0)')
    if (hasBrackets && !argument) this.respell(index + 1, '($0')
  }

  private format(token: Token, index: number): void {
    const inBrackets = this.argumentsAt(index + 1)
    // One expression in brackets may be only the start of printf's format.
    const list = token.text === 'sprintf' || inBrackets.length > 1 ? inBrackets : this.listAt(index + 1, ENDS_PRINT)
    const [format, ...values] = list
    const last = values.at(-1) ?? format
    if (!format || !last || last[0] === last[1]) return
    const text = this.textAt(format[0]).replaceAll('%%', '')
    const isLiteral = format[1] === format[0] + 1 && text.startsWith('"')
    // No text can hold the NUL that `%c` prints.
    const takesCharacter = /%[-\d]*c/.test(text) && !values.some(([start]) => this.textAt(start) === '0')
    if (
      isLiteral &&
      text.split('%').length <= list.length &&
      !COUNTS.test(text) &&
      !takesCharacter &&
      !(this.isOnWindows && WRONG_ON_WINDOWS.test(this.textAt(format[0])))
    )
      return
    this.mostValues = Math.max(this.mostValues, values.length)
    this.surround([format[0], last[1]], ` "%s", __dsh_format(${values.length}, `, ')')
  }

  private isPlainText([start, end]: Span): boolean {
    return end === start + 1 && /^"(?:[^\\]|\\[^\\\d])*"$/.test(this.textAt(start))
  }

  /** Empty unless a bracket opens there. */
  private argumentsAt(index: number): Span[] {
    return this.textAt(index) === '(' && this.textAt(index + 1) !== ')' ? this.listAt(index + 1, /^$/) : []
  }

  private listAt(start: number, ending: RegExp): Span[] {
    const spans: Span[] = []
    for (let end = start - 1; spans.length === 0 || this.textAt(end) === ','; start = end + 1)
      spans.push([start, (end = this.endOf(start, new RegExp(`^,$|${ending.source}`)))])
    return spans
  }

  /** The first token from there on that is an ending or closes a bracket, outside the brackets between. */
  private endOf(start: number, ending: RegExp): number {
    let index = start
    for (let token; (token = this.tokens[index]) && !ending.test(token.text) && !/^[)\]}]?$/.test(token.text);)
      index = (token.partner ?? index) + 1
    return index
  }

  private textAt(index: number): string {
    return this.tokens[index]?.text ?? ''
  }

  private respell(index: number, code: string): void {
    const token = this.tokens[index]
    if (token) token.code = code
  }

  /** An earlier call's span is the outer one. */
  private surround([start, end]: Span, before: string, after: string): void {
    const [first, next] = [this.tokens[start], this.tokens[end]]
    if (!first || !next) return
    first.gap += before
    next.gap = after + next.gap
  }
}

/** The last one is empty. */
function tokensOf(source: string): Token[] {
  const tokens: Token[] = []
  const open: Token[] = []
  let index = 0
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = index
    const [text = ''] = pattern.exec(source) ?? []
    index += text.length
    return text
  }
  for (let previous = ' '; previous;) {
    const gap = take(CONTINUES_LINE.test(previous) ? GAP_WITH_BREAKS : GAP)
    const pattern = source[index] === '/' && !ENDS_VALUE.test(previous) ? patternAt(source, index) : undefined
    index += pattern?.length ?? 0
    const text = (previous = pattern ?? take(TOKEN))
    const token = { text, code: text, gap }
    if (/^[([]$/.test(text)) open.push(token)
    else if (/^[)\]]$/.test(text)) Object.assign(open.pop() ?? {}, { partner: tokens.length })
    tokens.push(token)
  }
  return tokens
}

/** With its slashes. */
function patternAt(source: string, start: number): string | undefined {
  let end = (PATTERN_PIECE.lastIndex = start + 1)
  while (PATTERN_PIECE.test(source)) end = PATTERN_PIECE.lastIndex
  return source[end] === '/' ? source.slice(start, end + 1) : undefined
}

function mayBeArray(name: string, source: string): boolean {
  const uses = String.raw`\b${name}\s*\[|\b(?:in|delete)\s+${name}\b|\bsplit\s*\([^;\n]*,\s*${name}\s*[,)]`
  return /^\w+$/.test(name) && new RegExp(uses).test(source)
}

function fitted(pattern: string, use: Use, escapes: Writing['escapes']): string | undefined {
  const regex = readRegex(pattern, { syntax: 'extended', escapes: 'awk' })
  const written = regex && writeRegex(regex, { isExtended: true, escapes, isTest: use === 'test' })
  if (!written?.isNeeded) return undefined
  if (use === 'groups' && written.groups.some((number, index) => number !== index))
    throw new Refusal("here awk's gensub() cannot number groups around text outside ASCII. Use sed -E")
  return written.text
}
