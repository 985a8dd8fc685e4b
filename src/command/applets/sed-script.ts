// Reads a script of GNU's sed, and writes it anew for BusyBox's.
import { Refusal } from './call.ts'
import { RAW_BYTE } from './characters.ts'
import { CONTROL_ESCAPES, groupsIn, MALFORMED, readRegex, withHighBytes, type Regex } from './regex-reader.ts'
import { isPlain, mayMatchInsideCharacter, referenceTo, writeRegex, type Written } from './regex-writer.ts'
import { CASE_END, isCaseSign, markFor, withCaseChange, type CaseChange } from './letter-case.ts'
import { betweenNeighbours } from './word-edges.ts'

/** No pattern holds it, so nothing needs escaping. */
const DELIMITER = '\x02'
/** Stands for `/tmp` in the name of a file that a script reads or writes. */
export const TEMP_FOLDER = '\x03'
/** Stands before a line for a moment, to open a range of ours. */
const MARK = '\x04\x05dsh'
const BY_NUMBER = 'here this address goes wrong beside d, b, n or N, or in a block. Use a sed of its own, or NR in awk'
const BRACKET = String.raw`\[\^?\]?(?:\[:\w+:\]|[^\]\n]){0,500}\]`

export class Script {
  text = ''
  isChanged = false
  isPlain = true
  /** Whether a pattern has `$`. */
  hasEnd = false
  hasRange = false
  namesTemp = false
  writesFile = false
  /** Whether each line is printed only at the script's end, or not at all. */
  onlyEdits = true
  /** Of its commands. */
  letters = ''
  private index = 0
  private lastRegex?: Regex
  /** For each open block, what has to follow it. */
  private readonly blocks: string[] = []
  private readonly labels = new Set<string>()
  private readonly jumps: string[] = []
  private hasLatch = false
  private hasLastLine = false
  private countsLines = false
  private readonly patterns = new Set<string>()
  /** Whether the last pattern may not be the last one that sed has tried, and whether a `//` has stood for such a one. */
  private isAfterRange = false
  private reusesRange = false
  /** The second of two patterns, while their block has just been opened. */
  private edge?: string

  constructor(
    private readonly source: string,
    private readonly isExtended: boolean,
    private readonly isBytewise: boolean,
    private readonly isOnWindows: boolean,
  ) {}

  read(): this {
    while ((this.take(/[\s;]*/y), this.index < this.source.length)) {
      const depth = this.blocks.length
      this.text += `${this.statement()}\n`
      // What follows `s/x/src/app/` must not become a command of its own.
      if (this.blocks.length <= depth && !this.take(/[ \t\r]*(?=[;\n}#]|$)/y))
        throw this.malformed('text follows the end of a command. Does a `/` need a backslash?')
    }
    if (this.blocks.length > 0) throw this.malformed('a `}` is missing')
    const lost = this.jumps.find((label) => label && !this.labels.has(label))
    if (lost) throw this.malformed(`the label \`${lost}\` is missing`)
    this.onlyEdits &&= /^[sy:btT{d]*$/.test(this.letters) && !this.jumps.includes('')
    if (this.hasLatch && /[tT]/.test(this.letters))
      throw new Refusal('here t and T do not work beside `0,/x/`, `1~2`, or `//` in a range. Use a sed for each')
    if (this.countsLines && /[nND]/.test(this.letters)) throw new Refusal(BY_NUMBER)
    if (this.reusesRange && this.patterns.size > 1)
      throw new Refusal('here `//` after this range is not exact. Write the pattern out')
    // A lone command sees every line, but BusyBox gives a, i and r no range.
    this.isChanged ||= this.hasLastLine && /..|[airnN]/.test(this.letters)
    if (this.source.startsWith('#n\n')) this.text = `#n\n${this.text}`
    return this
  }

  private statement(): string {
    if (this.take(/#.*/y)) return ''
    const { edge } = this
    this.edge = undefined
    if (this.blocks.length > 0 && this.take(/\}/y)) return `}${this.blocks.pop()}`
    if (this.take(/0\s*,\s*(?=[/\\])/y)) {
      const start = this.address()
      if (this.take(/\s*c/y))
        throw new Refusal('here `0,/x/` does not work with `c`. Use `d`, and `/x/i text` before it')
      return this.latched({ start, end: '$', takesOthers: true })
    }
    // In a range, `//` is the first pattern on its first line and the second after that. BusyBox's is always the second.
    if (edge && this.take(/\/\/(?!\s*,)/y)) return this.latched({ start: '', end: edge, takesEnd: true })
    const [, from, step] = this.take(/(\d+)~([1-9]\d*)(?!\d|\s*,)/y) ?? []
    if (step) {
      this.needEveryLine()
      return this.latched({ start: `${Number(from) || step},$`, end: `+${Number(step) - 1}` })
    }
    const first = this.address()
    if (/^0+$/.test(first)) throw this.malformed('the line is 0, and lines count from 1')
    const end = first && this.take(/\s*,\s*/y) ? this.address() : undefined
    const range = end === undefined ? first : `${first},${end}`
    this.hasRange ||= range !== first && !range.endsWith(',$')
    this.isAfterRange ||= end !== undefined
    // On its first line such a range has not tried its pattern.
    if (end?.startsWith('\\') && !first.startsWith('\\')) this.patterns.add(first)
    if (/^\d/.test(end ?? '')) {
      if (/^\d/.test(first) && !/^\s*!?\s*c/.test(this.source.slice(this.index)))
        return this.upToLine(first, Number(end))
      this.needEveryLine()
    }
    const address = range + (this.take(/\s*!/y) ? '!' : '')
    if (
      first.startsWith('\\') &&
      end?.startsWith('\\') &&
      end !== first &&
      address === range &&
      this.take(/\s*(?=\{)/y)
    )
      this.edge = end
    // BusyBox gives these only one address.
    if (range === first || !this.take(/\s*(?=[air])/y)) return address + this.command()
    this.isChanged = true
    return `${address}{\n${this.command('\n}')}`
  }

  /**
   * The next command, for the line that opens a range. BusyBox cannot tell that line from the rest, so the range is tried
   * twice: as the line is, and then with a mark that opens it. The hold space is no help, since `x` ends an open last line.
   */
  private latched(range: { start: string; end: string; takesEnd?: boolean; takesOthers?: boolean }): string {
    const again = `__dsh_again${this.index}`
    this.isChanged = this.hasRange = this.hasLatch = true
    return this.chosenBy((take, leave) => [
      `:${again}`,
      `/^${MARK}/,${range.end}{`,
      `/^${MARK}/{\ns/^${MARK}//\n${take}\n}`,
      ...(range.takesEnd ? [range.end + take] : []),
      `${leave}\n}`,
      `${range.start}{\ns/^/${MARK}/\nb${again}\n}`,
      range.takesOthers ? take : leave,
    ])
  }

  private needEveryLine(): void {
    if (this.blocks.length > 0 || /[bcdtT]/.test(this.letters)) throw new Refusal(BY_NUMBER)
    this.countsLines = true
  }

  /** Where the range's last line has passed it by, as after `d` or `n`, BusyBox takes a later one in its place. */
  private upToLine(first: string, last: number): string {
    this.hasLastLine = true
    return this.chosenBy((take, leave) => [`${first},${last}{`, `${last + 1},$!${take}`, first + take, '}', leave])
  }

  /** The next command, behind statements that jump to it or past it. A `!` swaps the two. */
  private chosenBy(statements: (take: string, leave: string) => string[]): string {
    const [run, skip] = [`__dsh_run${this.index}`, `__dsh_skip${this.index}`]
    const isNegated = this.take(/\s*!/y) !== undefined
    this.isAfterRange ||= isNegated
    const head = isNegated ? statements(`b${skip}`, `b${run}`) : statements(`b${run}`, `b${skip}`)
    return [...head, `:${run}`, this.command(`\n:${skip}`)].join('\n')
  }

  private address(): string {
    if (this.take(/\d*~/y)) throw new Refusal('here `first~step` cannot be part of a range. In awk, test `NR % step`')
    const [line] = this.take(/\+?\d+|\$/y) ?? []
    const [, slash, other] = (!line && this.take(/(\/)|\\(.)/y)) || []
    if (!slash && !other) return line ?? ''
    const pattern = this.upTo(slash ?? other ?? '', true)
    const [flags = ''] = this.take(/[IM]*/y) ?? []
    if (flags.includes('M')) throw new Refusal('here sed has no M flag. Match `\\n` itself')
    this.isChanged ||= flags !== ''
    return `\\${DELIMITER}${this.write(this.pattern(pattern, flags ? 'here' : undefined), true).text}${DELIMITER}`
  }

  private command(after = ''): string {
    const [, letter = ''] = this.take(/\s*(\S)/y) ?? []
    this.letters += letter
    if (letter === '{') return (this.blocks.push(after), letter)
    if (letter === 's') return this.substitution() + after
    if (letter === 'y') return this.transliteration() + after
    if (/[FQRWevz]/.test(letter) || (/[ql]/.test(letter) && this.take(/ *\d/y)))
      throw new Refusal(
        `this shell's sed is BusyBox's, which has no \`${letter}\`${/[ql]/.test(letter) ? ' with a number' : ''}. Use awk`,
      )
    const argument = /[aic]/.test(letter)
      ? /(?:\\[^]|[^\\\n])*/y
      : /[rw]/.test(letter)
        ? /.*/y
        : /[:btT]/.test(letter)
          ? / *[^\s;}]*/y
          : /(?:)/y
    if (!/[aicrw:btTdDgGhHlnNpPqx=]/.test(letter)) throw this.malformed('there is no such command')
    const [text = ''] = this.take(argument) ?? []
    if (letter === ':') this.labels.add(text.trim())
    if (/[btT]/.test(letter)) this.jumps.push(text.trim())
    if (letter === 'l') return `p${after}`
    // With no text, `a\` ends an open last line. BusyBox's would add an empty one, but its `x` does just that.
    if (letter === 'a' && !text.trim() && this.take(/\\$/y)) return ((this.isChanged = true), `{\nx\nx\n}${after}`)
    if (/[aic]/.test(letter) && !text.trim()) throw this.malformed(`\`${letter}\` has no text`)
    // GNU's takes `ba}`, and BusyBox's takes the brace for part of the label.
    this.isChanged ||= /[btT]/.test(letter) && this.source[this.index] === '}'
    return this.withPath(letter + text) + after
  }

  /** For `r` and `w`, and for the flags of `s`. */
  private withPath(command: string): string {
    this.writesFile ||= /^[\dgpiI]*w *(?! |\/dev\/)/.test(command)
    const mapped = this.isOnWindows ? command.replace(/^(r *|[\dgpiI]*w *)\/tmp(?=\/)/, `$1${TEMP_FOLDER}`) : command
    if (mapped !== command) this.isChanged = this.namesTemp = true
    return mapped
  }

  private substitution(): string {
    const [delimiter = ''] = this.take(/[^\n\\]/y) ?? []
    const [pattern, replacement] = [this.upTo(delimiter, true), this.upTo(delimiter, false)]
    const [spaced = '', letters = '', file = ''] = this.take(/([\dgpiImMe \t]*)(w.*)?/y) ?? []
    const flags = letters.replace(/\s/g, '') + file
    this.isChanged ||= flags !== spaced
    if (/([gp]).*\1|\d\D+\d|(?<!\d)0+(?!\d)/.test(letters))
      throw this.malformed('`s` has a flag twice, or the number 0')
    if (/[mMe]/.test(letters)) throw new Refusal('here `s` has no M or e flag. Match `\\n` itself, or use awk')
    if (letters.includes('g') && /\d/.test(letters))
      throw new Refusal('here `s` takes a number or g, and not both. Loop, as in `:a; s/x/y/4; ta`')
    const regex = this.pattern(pattern, /[iI]/.test(letters) ? 'by-tool' : undefined)
    if (/[2-9]|1\d/.test(letters) && regex.tokens.some(({ kind }) => kind === 'start'))
      throw new Refusal(
        'here `^` would match again before the nth match. Repeat a group instead, as in `^(([^,]*,){2})`',
      )
    const widened = regex.hasAsciiWords ? undefined : betweenNeighbours(regex)
    const written = this.write(widened ? { ...regex, tokens: widened, isForeign: true } : regex, false)
    const reference = (group: number): string => referenceTo(widened ? group + 2 : group, written)
    if (replacement && /[g2-9]/.test(letters) && mayMatchInsideCharacter(regex))
      throw new Refusal(
        'here a pattern that can match nothing would match inside a character. Write `+` or `\\+` for `*`',
      )
    if (/(?<!\\)(?:\\\\)*\\(?:c|d\d|o[0-7])/.test(replacement))
      throw new Refusal('here sed has no `\\c`, `\\d` or `\\o`. Write `\\xNN`, or `\\\\` for a backslash')
    const decoded = withHighBytes(replacement)
    const signs: CaseChange['signs'] = new Set()
    const text = decoded.replace(
      /&|\\(?:x([\da-fA-F]{1,2})|([^]))/g,
      (all, hex: string | undefined, sign = '', at: number) => {
        if (widened && (all === '&' || sign === '0')) return reference(0)
        // GNU's forgets `\u` and `\l` at the next of these signs.
        if (/^\\[ul]\\[ULEul]/.test(decoded.slice(at))) return ((this.isChanged = true), '')
        if (isCaseSign(sign)) return (signs.add(sign), markFor(sign))
        if (Number(sign) > groupsIn(regex.tokens))
          throw this.malformed(`the pattern has no group ${sign}. A group is \`(…)\` with -E, and \`\\(…\\)\` without`)
        const code = hex ? parseInt(hex, 16) : /[afv]/.test(sign) ? CONTROL_ESCAPES[sign] : undefined
        this.isChanged ||= code !== undefined
        if (code !== undefined) return escaped(String.fromCharCode(code))
        return /[1-9]/.test(sign) ? reference(Number(sign)) : all
      },
    )
    this.isChanged ||= decoded !== replacement
    this.isPlain &&= !RAW_BYTE.test(text)
    const marked = signs.size > 0 ? text + CASE_END : text
    const whole = widened ? reference(-1) + marked + referenceTo(written.groups.length - 1, written) : marked
    const spell = (own: string): string => ['s', written.text, whole, own].join(DELIMITER)
    this.onlyEdits &&= !/[pw]/.test(flags)
    if (signs.size === 0) return spell(this.withPath(flags))
    if (file) throw new Refusal('here an `s` that changes case takes no w. Print with p, and redirect')
    this.isChanged = true
    const matchesAscii = regex.tokens.every((token) => token.kind !== 'set' || (token.set.at(-1)?.[1] ?? 0) < 0x80)
    return withCaseChange(spell(flags.replace('p', '')), {
      signs,
      isExtended: this.isExtended,
      isAscii: this.isBytewise || (matchesAscii && !/\P{ASCII}/u.test(text)),
      label: `__dsh_case${this.index}`,
      prints: flags.includes('p'),
    })
  }

  /** BusyBox's goes byte by byte. */
  private transliteration(): string {
    const start = this.index
    const [delimiter = ''] = this.take(/[^\n\\]/y) ?? []
    const lists = [this.upTo(delimiter, false), this.upTo(delimiter, false)]
    const [from = [], to = []] = lists.map((list) => [...(list.match(/\\.|./gsu) ?? [])])
    if ([...from, ...to].some((character) => /^\\[^\\nrt]/.test(character)))
      throw new Refusal('here `y` knows only `\\n`, `\\r` and `\\t`. Write one `s///g` for each character')
    if (from.length !== to.length) throw this.malformed('the two lists of `y` differ in length')
    if (this.isBytewise || !/\P{ASCII}|\[[^\]]*$/u.test(from.join('') + to.join('')))
      return `y${this.source.slice(start, this.index)}`
    if (from.some((character, index) => to.slice(0, index).includes(character)))
      throw new Refusal('here `y` with text outside ASCII cannot swap characters. Write one `s///g` for each')
    this.isChanged = true
    const steps = from.map((character, index) => {
      const pattern =
        /^[.*[^$]$/.test(character) || (this.isExtended && /^[+?(){|]$/.test(character)) ? `\\${character}` : character
      return ['s', pattern, to[index]?.replace(/^&$/, '\\&'), 'g'].join(DELIMITER)
    })
    return `{\n${steps.join('\n')}\n}`
  }

  /** An empty pattern stands for the last one, and is spelt out because its groups may have new numbers. */
  private pattern(text: string, ignoresCase?: 'here' | 'by-tool'): Regex {
    const { isExtended, isBytewise } = this
    const syntax = isExtended ? 'extended' : 'basic'
    if (text) this.patterns.add(text)
    this.isAfterRange &&= !text
    this.reusesRange ||= this.isAfterRange
    const regex = text ? readRegex(text, { syntax, escapes: 'sed', isBytewise, ignoresCase }) : this.lastRegex
    if (!regex) throw this.malformed(`the pattern is malformed: ${MALFORMED}`)
    this.lastRegex = regex
    this.isPlain &&= isPlain(regex)
    this.hasEnd ||= regex.tokens.some(({ kind }) => kind === 'end')
    return regex
  }

  private write(regex: Regex, isTest: boolean): Written {
    const written = writeRegex(regex, { isExtended: this.isExtended, escapes: 'sed', isTest })
    this.isChanged ||= written.isNeeded
    return written
  }

  /** The text before the next delimiter, in which an escaped one is itself. */
  private upTo(delimiter: string, isPattern: boolean): string {
    const stop = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`
    const piece = new RegExp(`\\\\[^]|${isPattern ? `${BRACKET}|` : ''}[^\\n${stop}]`, 'y')
    let text = ''
    for (
      let next;
      this.source[this.index] !== delimiter;
      text += next === `\\${delimiter}` && delimiter !== '&' ? delimiter : next
    )
      if (!delimiter || (next = this.take(piece)?.[0]) === undefined) throw this.malformed('a delimiter is missing')
    this.index++
    return text
  }

  /** BusyBox's might accept it, and run it with none of our changes. */
  private malformed(cause: string): Refusal {
    return new Refusal(`at character ${this.index} of sed's script, ${cause}`)
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.index
    const match = pattern.exec(this.source) ?? undefined
    if (match) this.index = pattern.lastIndex
    return match
  }
}

function escaped(character: string): string {
  return character === '\n' ? '\\n' : character.replace(/[\\&]/, '\\$&')
}
