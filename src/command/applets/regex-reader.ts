// Reads a regular expression as GNU's tools do.
import { Refusal } from './call.ts'
import {
  bytesOf,
  CLASSES,
  complement,
  fromByte,
  HAN,
  inBothCases,
  includes,
  LAST_CHARACTER,
  NON_ASCII,
  only,
  RAW_BYTE,
  union,
  withCharacters,
  without,
  WORD,
  type Characters,
} from './characters.ts'

export type Token =
  | { kind: 'set'; set: Characters }
  | { kind: 'repeat'; min: number; max: number }
  | { kind: 'open'; captures: boolean }
  | { kind: 'reference'; group: number }
  | { kind: 'edge'; text: string }
  /** `keep` is Perl's `\K`. */
  | { kind: 'close' | 'or' | 'start' | 'end' | 'keep' }

export interface Regex {
  tokens: Token[]
  /** Its sets then hold bytes. */
  isBytewise: boolean
  /** Whether GNU's tool, too, takes only ASCII for a word. */
  hasAsciiWords: boolean
  /** Whether it spells a carriage return. */
  namesCr: boolean
  /** Whether it uses a spelling that BusyBox lacks. */
  isForeign: boolean
}

export interface Reading {
  syntax: 'basic' | 'extended' | 'emacs' | 'perl' | 'fixed'
  /** sed and awk know `\t` and `\x41`, in brackets too. */
  escapes?: 'sed' | 'awk'
  isBytewise?: boolean
  /** `here` is for a place where BusyBox cannot be told to ignore case. */
  ignoresCase?: 'by-tool' | 'here'
}

/** Which operators need a backslash. */
const ESCAPED_OPERATORS = { basic: '(){|+?', emacs: '()|', extended: '', perl: '', fixed: '' }
export const CONTROL_ESCAPES: Record<string, number | undefined> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13 }
const SHORTHANDS: Record<string, Characters | undefined> = { w: WORD, s: CLASSES.space }
const PERL_SHORTHANDS: typeof SHORTHANDS = { ...SHORTHANDS, d: CLASSES.digit, h: CLASSES.blank }
const REPEATS: Record<string, [number, number] | undefined> = { '*': [0, Infinity], '+': [1, Infinity], '?': [0, 1] }
export const MALFORMED =
  'look for a bracket with no partner, a `*`, `+` or `?` with nothing to repeat, or `[:x:]` for `[[:x:]]`'
const PERL_ADVICE =
  "here `grep -P` has no lookaround, lazy repeat or inline flag. Write `\\K` for a lookbehind and `[^x]*` for `.*?`, or use `rg -P` or `sed -nE 's/…(part)…/\\1/p'`"

/** Undefined if it is malformed. */
export function readRegex(text: string, reading: Reading): Regex | undefined {
  const decoded = reading.escapes ? withHighBytes(text) : text
  const isBytewise = reading.isBytewise || RAW_BYTE.test(decoded)
  const reader = new Reader(isBytewise ? Buffer.from(bytesOf(decoded)).toString('latin1') : decoded, {
    ...reading,
    isBytewise,
  })
  const tokens = reader.readAll()
  const isForeign = reader.isForeign || decoded !== text || /perl|emacs/.test(reading.syntax)
  const hasAsciiWords = isBytewise || reading.syntax === 'perl'
  return tokens && { tokens, isBytewise, hasAsciiWords, namesCr: reader.namesCr, isForeign }
}

/** Decodes `\x80` to `\xff`. */
export function withHighBytes(text: string): string {
  return withCharacters(
    text.replace(/\\x([89a-fA-F][\da-fA-F])|\\[^]/g, (all, hex?: string) => (hex ? fromByte(parseInt(hex, 16)) : all)),
  )
}

export function groupsIn(tokens: Token[]): number {
  return tokens.filter((token) => token.kind === 'open' && token.captures).length
}

class Reader {
  namesCr = false
  isForeign = false
  private index = 0
  private depth = 0
  private readonly tokens: Token[] = []
  private readonly isPerl: boolean

  constructor(
    private readonly text: string,
    private readonly reading: Reading,
  ) {
    this.isPerl = reading.syntax === 'perl'
  }

  readAll(): Token[] | undefined {
    while (this.index < this.text.length) {
      const token = this.reading.syntax === 'fixed' ? this.setOf(only(this.character())) : this.token()
      if (!token) return undefined
      this.tokens.push(token)
    }
    return this.depth === 0 ? this.tokens : undefined
  }

  private token(): Token | undefined {
    const operator = this.operator()
    if (operator !== 'plain') return operator
    if (this.take(/\./y)) return { kind: 'set', set: this.isPerl ? complement(only(10)) : [[0, LAST_CHARACTER]] }
    if (this.take(/\[/y)) return this.bracket()
    if (!this.take(/\\/y)) return this.setOf(only(this.character()))
    if (this.index === this.text.length) return undefined

    const [digit] = (this.reading.escapes !== 'awk' && this.take(/[1-9]/y)) || []
    if (digit) return Number(digit) > groupsIn(this.tokens) ? undefined : { kind: 'reference', group: Number(digit) }
    if (this.isPerl && this.take(/K/y)) return { kind: 'keep' }
    const [edge] = this.take(this.isPerl ? /[bB]/y : this.reading.escapes === 'awk' ? /[yB<>]/y : /[bB<>`']/y) ?? []
    this.isForeign ||= edge === 'y'
    if (edge) return { kind: 'edge', text: edge.replace('y', 'b') }
    const shorthand = this.shorthand()
    return shorthand ? { kind: 'set', set: shorthand } : this.setOf(only(this.escaped()))
  }

  private operator(): Token | 'plain' | undefined {
    const start = this.index
    const { syntax } = this.reading
    const [, slash, sign = ''] = this.take(/(\\?)([(){|+?*^$])/y) ?? []
    const isOperator = sign && ESCAPED_OPERATORS[syntax].includes(sign) === Boolean(slash)
    const token = isOperator ? this.operatorFor(sign, ESCAPED_OPERATORS[syntax] !== '') : 'plain'
    this.isForeign ||= token === 'plain' && sign === '{' && Boolean(isOperator)
    if (token === 'plain') this.index = start
    else if (this.isPerl && token?.kind === 'repeat' && this.take(/[?+]/y)) throw new Refusal(PERL_ADVICE)
    return token
  }

  /** A sign in the wrong place stands for itself or is an error, by the syntax and the tool. */
  private operatorFor(sign: string, isOld: boolean): Token | 'plain' | undefined {
    const { syntax, escapes } = this.reading
    const strayBracket = syntax === 'basic' || escapes === 'sed' ? undefined : 'plain'
    const previous = this.tokens.at(-1)?.kind ?? 'open'
    const isFirst = previous === 'open' || previous === 'or'
    if (sign === '|') return { kind: 'or' }
    if (sign === '^') return isOld && !isFirst ? 'plain' : { kind: 'start' }
    if (sign === '$') return isOld && !this.take(/(?=$|\\[)|])/y) ? 'plain' : { kind: 'end' }
    if (sign === ')') return this.depth === 0 ? strayBracket : (this.depth--, { kind: 'close' })
    if (sign === '(') {
      const captures = !(this.isPerl && this.take(/\?:/y))
      if (this.isPerl && this.take(/[?*]/y)) throw new Refusal(PERL_ADVICE)
      this.depth++
      return { kind: 'open', captures }
    }
    if (sign === '{' && syntax === 'emacs') return 'plain'
    if (isFirst || previous === 'start' || previous === 'end') {
      if (sign === '{')
        return escapes === 'sed' || (/^\d/.test(this.text.slice(this.index)) && !escapes) ? undefined : 'plain'
      return isOld || escapes === 'awk' ? 'plain' : undefined
    }
    const [min, max] = REPEATS[sign] ?? []
    if (min !== undefined && max !== undefined) return { kind: 'repeat', min, max }
    const [, least, comma, most] = this.take(isOld ? /(\d*)(,?)(\d*)\\\}/y : /(\d*)(,?)(\d*)\}/y) ?? []
    if (!least && !comma) return strayBracket
    return { kind: 'repeat', min: Number(least), max: comma ? Number(most || Infinity) : Number(least) }
  }

  private bracket(): Token | undefined {
    const isNegated = this.take(/\^/y)
    // A class without its outer brackets.
    if (this.reading.escapes !== 'awk' && this.take(/:[^\]]+:\]/y)) return undefined
    const members: Characters[] = []
    while (members.length === 0 || !this.take(/\]/y)) {
      if (this.index === this.text.length) return undefined
      const [, name] = this.take(/\[:(\w+):\]/y) ?? []
      const named = name ? CLASSES[name] : this.isPerl && this.shorthand(/\\([wWsSdDhH])|\\([pP])\{(\w+)\}/y)
      if ((name && !named) || (!name && this.take(this.isPerl ? /\[([.=]).\1\]/y : /\[[.=:]/y))) return undefined
      this.namesCr ||= name === 'cntrl'
      if (named) members.push(name ? this.inLocale(named) : named)
      else {
        const first = this.member()
        const last = this.take(/-(?=[^\]])/y) ? this.member() : first
        if (last < first) return undefined
        this.namesCr ||= first === 13 && last === 13
        members.push(this.inCases([[first, last]]))
      }
    }
    const set = union(...members)
    return { kind: 'set', set: isNegated ? complement(set) : set }
  }

  private member(): number {
    const isLenient = this.isPerl || this.reading.escapes === 'awk'
    if (this.reading.escapes === 'sed' && this.take(/\\(?=\\)/y)) return this.character()
    const isEscape = isLenient
      ? this.take(/\\(?=[^])/y)
      : this.reading.escapes && this.take(/\\(?=[atnvfr]|x[\da-fA-F])/y)
    return isEscape ? this.escaped() : this.character()
  }

  private shorthand(spelling = /([wWsSdDhH])|([pP])\{(\w+)\}/y): Characters | undefined {
    const start = this.index
    const [, short, property, name] = this.take(spelling) ?? []
    const letter = short ?? property ?? ''
    const known = (this.isPerl ? PERL_SHORTHANDS : SHORTHANDS)[letter.toLowerCase()]
    const set = this.isPerl && name === 'Han' ? HAN : known && this.inLocale(known)
    if (!set) this.index = start
    return set && /[A-Z]/.test(letter) ? complement(set) : set
  }

  /** What follows a backslash. */
  private escaped(): number {
    if (!this.isPerl && !this.reading.escapes) return this.character()
    const [, long, short] =
      this.take(this.isPerl ? /x\{([\da-fA-F]{1,5})\}|x([\da-fA-F]{1,2})/y : /()x([\da-fA-F]{1,2})/y) ?? []
    const [octal] = (this.reading.escapes === 'awk' && this.take(/[0-7]{1,3}/y)) || []
    const [letter = ''] = (!long && !short && !octal && this.take(/[atnvfr]/y)) || []
    this.isForeign ||= Boolean(short) || /[avf]/.test(letter)
    if (long || short) return parseInt(long || short || '', 16)
    if (octal) return parseInt(octal, 8)
    if (this.isPerl && !letter && this.take(/\w/y))
      throw new Refusal(`here \`grep -P\` has no \`\\${this.text[this.index - 1]}\`. Use \`rg -P\``)
    return CONTROL_ESCAPES[letter] ?? this.character()
  }

  private setOf(set: Characters): Token {
    this.namesCr ||= includes(set, only(13))
    return { kind: 'set', set: this.inCases(set) }
  }

  private inLocale(set: Characters): Characters {
    return this.isPerl || this.reading.isBytewise ? without(set, NON_ASCII) : set
  }

  private inCases(set: Characters): Characters {
    const { ignoresCase, isBytewise } = this.reading
    const isNeeded = ignoresCase === 'here' || (ignoresCase && (set.at(-1)?.[1] ?? 0) >= 0x80)
    return isNeeded && !isBytewise ? inBothCases(set) : set
  }

  private character(): number {
    const codePoint = this.text.codePointAt(this.index) ?? 0
    this.index += codePoint > 0xffff ? 2 : 1
    return codePoint
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.index
    const match = pattern.exec(this.text) ?? undefined
    if (match) this.index = pattern.lastIndex
    return match
  }
}
