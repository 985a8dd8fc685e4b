// Tells a line that is being redrawn from text that has carriage returns in it. When unsure, it keeps the text.
import { withoutEscapes } from './text.ts'

/** No terminal is wider, and a carriage return goes back only to the start of a row. */
const MAX_STATE_LENGTH = 1000
const LONE_RETURN = /\r(?!\n)/
// oxlint-disable no-control-regex
const ERASES_FIRST = /^(?:\x1b\[[0-9;?]*[hlm])*\x1b\[[02]?K/
const ERASES_LAST = /\x1b\[2K$/
/** A percentage, a count such as 3/10, a rate, a bar or a spinner. */
const PROGRESS = /\d ?%|(?<![\d/])\d+\/\d+(?![\d/])|\/s\b|[\u2588-\u2593\u2800-\u28ff]|[#=]{3}/
/** Fields of a CSV or TSV row. A comma between thousands does not count. */
const RECORD = /\t|[,;]\S/
const THOUSANDS = /(?<=\s)\d{1,3}(?:,\d{3})+(?=\s)/g
/** A number takes its unit along. A word keeps its digits, as in `file2`. */
const TOKEN = /\b[\da-f]{7,}\b|\d[\d.]*(?: ?(?:[kKMGT]i?B|B|bytes)\b|[A-Za-z]+)?|[A-Za-z][A-Za-z\d]*|\p{L}/gu
const NUMBER = /^\d|^[\da-f]{7,}$/
const PERCENTAGE = /(?<![\d.])[\d.]+(?= ?%)/
/** How a program erases a line without an escape sequence. */
const BLANK = /^ {8,}$/

/** Leaves out the states of a line that a later state replaces, and takes escape sequences out of the rest. */
export class Redraws {
  /** How many states were left out, since a reader last set it to 0. */
  omitted = 0
  /** Their length, likewise. */
  omittedLength = 0
  /** How many line ends it has put in, likewise. */
  addedLines = 0
  /** The unfinished line's last state, or what has come of it. */
  private open = ''
  /** The state before it. */
  private previous: State | undefined
  /** Whether `previous` was passed on, and so can no longer be left out. */
  private isPreviousShown = false
  /** Carriage returns after `previous`, or at the start of the line. */
  private returns = 0
  private startsWithReturn = false
  private isRedrawn = false
  /** Whether a state of this line had to be kept. */
  private hasKept = false

  /** True if text with no carriage return and no escape sequence would come out as it goes in. */
  get isIdle(): boolean {
    return this.returns === 0 && this.open === '' && !this.previous
  }

  /** True in a line that is too long to be redrawn, whose plain text need not come through here. */
  get isPastStates(): boolean {
    const { previous, isPreviousShown, returns, open } = this
    return isPreviousShown && returns === 0 && open === '' && (previous?.raw.length ?? 0) > MAX_STATE_LENGTH
  }

  get hasReturn(): boolean {
    return this.returns > 0 || (this.previous !== undefined && !this.isPreviousShown)
  }

  get unshown(): string {
    const previous = this.isPreviousShown ? '' : (this.previous?.text ?? '')
    return previous + '\r'.repeat(this.returns) + withoutEscapes(this.open)
  }

  /** Gives what is certain so far. `text` ends in no part of a CRLF. */
  write(text: string): string {
    // Most text is whole lines that need no look at each.
    const end = text.lastIndexOf('\n') + 1
    if (this.isIdle && !LONE_RETURN.test(text)) return withoutEscapes(text.slice(0, end)) + this.add(text.slice(end))
    const lines = text.split('\n')
    const unfinished = lines.pop() ?? ''
    const shown = lines.map((line) => {
      if (this.isIdle && !line.includes('\r')) return withoutEscapes(line)
      const lastReturn = line.lastIndexOf('\r')
      const isCrlf = lastReturn >= 0 && withoutEscapes(line.slice(lastReturn + 1)) === ''
      return this.add(isCrlf ? line.slice(0, lastReturn) : line) + this.endLine() + (isCrlf ? '\r' : '')
    })
    return [...shown, this.add(unfinished)].join('\n')
  }

  /** Gives the unfinished line's present state. */
  release(): string {
    const settled = this.closeState()
    if (!this.previous || this.isPreviousShown) return settled
    this.isPreviousShown = true
    return settled + this.previous.text
  }

  endLine(): string {
    const rest = this.release()
    const isRedraw = this.isRedrawn || (this.previous?.showsProgress && this.startsWithReturn)
    const returns = isRedraw ? '' : '\r'.repeat(this.returns)
    this.previous = undefined
    this.returns = 0
    this.isPreviousShown = this.startsWithReturn = this.isRedrawn = this.hasKept = false
    return rest + returns
  }

  private add(text: string): string {
    let shown = ''
    let start = 0
    for (let end; (end = text.indexOf('\r', start)) >= 0; start = end + 1) {
      this.open += text.slice(start, end)
      shown += this.closeState()
      this.startsWithReturn ||= !this.previous
      this.returns++
    }
    this.open += text.slice(start)
    if (this.open.length > MAX_STATE_LENGTH) shown += this.release()
    if (this.returns > MAX_STATE_LENGTH) shown += this.endLine()
    return shown
  }

  /** Makes `open` the previous state. Gives what that settles of the text before it. */
  private closeState(): string {
    const { previous, open, returns, isPreviousShown } = this
    if (open === '') return ''
    const state = open === previous?.raw ? previous : new State(open)
    // An erasure with no text yet belongs to the next state.
    this.open = state.text === '' && open.length <= MAX_STATE_LENGTH ? open : ''
    if (state.text === '') return ''
    this.returns = 0
    if (previous && returns === 0) {
      // The rest of a state that was shown early.
      this.previous = new State(previous.raw.slice(-MAX_STATE_LENGTH) + open)
      return state.text
    }
    this.previous = state
    this.isPreviousShown = false
    // One at the start of a line hides nothing, but may be data.
    if (!previous) return state.showsProgress || /[ \x1b]/.test(open) ? '' : '\r'.repeat(returns)
    if (!this.replaces(state, previous)) {
      this.hasKept = true
      return (isPreviousShown ? '' : previous.text) + '\r'.repeat(returns)
    }
    this.isRedrawn = true
    if (isPreviousShown) this.addedLines++
    else if (!BLANK.test(previous.text)) {
      this.omitted++
      this.omittedLength += previous.text.length + 1
    }
    // What was shown cannot be taken back, so the next state gets a line of its own.
    return isPreviousShown ? '\n' : ''
  }

  /** Without an explicit erasure, only numbers and drawing may be lost: the next state must repeat every word. */
  private replaces(next: State, state: State): boolean {
    if (Math.max(state.raw.length, next.raw.length) > MAX_STATE_LENGTH) return false
    if (ERASES_FIRST.test(next.raw) || ERASES_LAST.test(state.raw)) return true
    if (BLANK.test(state.text) ? this.isRedrawn : BLANK.test(next.text) && state.showsProgress) return true
    const isMeter = this.startsWithReturn
      ? state.showsProgress || state.text.includes(' ')
      : // A column of percentages has a heading, or goes down somewhere.
        state.showsProgress &&
        next.showsProgress &&
        !(next.percentage < state.percentage) &&
        !(this.hasKept && state.words === '')
    return isMeter && !state.isRecord && !next.isRecord && next.words.startsWith(state.words)
  }
}

/** The text between two carriage returns. A flood has millions, so each trait is worked out at first need. */
class State {
  readonly text: string
  private progress?: boolean
  private record?: boolean
  private wordList?: string

  constructor(readonly raw: string) {
    this.text = raw.includes('\x1b') ? withoutEscapes(raw) : raw
  }

  get showsProgress(): boolean {
    return (this.progress ??= this.raw.length <= MAX_STATE_LENGTH && PROGRESS.test(this.text))
  }

  get percentage(): number {
    return Number(PERCENTAGE.exec(this.text)?.[0])
  }

  get isRecord(): boolean {
    return (this.record ??= RECORD.test(this.text) && RECORD.test(this.text.replace(THOUSANDS, '')))
  }

  get words(): string {
    return (this.wordList ??= (this.text.match(TOKEN) ?? [])
      .map((token) => (NUMBER.test(token) ? '' : `${token} `))
      .join(''))
  }
}
