import { Backlog } from './backlog.ts'
import { showControls, showJumps, showTellingEscapes } from './controls.ts'
import { OutputWindow } from './output-window.ts'
import { Redraws } from './redraws.ts'
import { lendBytes, withoutEscapes } from './text.ts'

const LF = 0x0a
/** About that of the note which counts a redrawn line's states and names their file. */
const NOTE_LENGTH = 250
const RETURNS = /\r(?:\r| {8,}\r)*/g

export interface Shown {
  text: string
  truncated: boolean
}

/** A stream as the model reads it. Each part is handed out once. */
export class Display {
  private readonly redraws = new Redraws()
  private readonly window: OutputWindow

  /** What is unread, as it was printed, for as long as a result could hold it. */
  private readonly printed: Backlog
  private startsInsideLine = false
  private unreported = 0

  constructor(private readonly limit: number) {
    this.window = new OutputWindow(limit)
    this.printed = new Backlog(2 * limit)
  }

  /** Infinity if only the ends are left. */
  get shownBytes(): number {
    const { whole } = this.window
    return whole === undefined ? Infinity : Buffer.byteLength(this.restored(whole, this.limit).text)
  }

  get unreadEnd(): string {
    return this.window.unreadEnd + this.redraws.unshown
  }

  /** Whether a line that may be redrawn is waiting for `release`. */
  get holdsReturn(): boolean {
    return this.redraws.hasReturn
  }

  /** `text` is what `utf8` reads as. */
  write(utf8: Buffer, text: string): void {
    this.keep(utf8)
    this.show(this.redraws.write(showJumps(text)))
  }

  /** For text with no lone carriage return and no escape sequence. Its whole lines need no decoding. */
  writePlain(utf8: Buffer): void {
    this.keep(utf8)
    const start = this.redraws.isIdle ? 0 : utf8.indexOf(LF) + 1
    const end = utf8.lastIndexOf(LF) + 1
    if (start > 0) this.show(this.redraws.write(utf8.toString('utf8', 0, start)))
    if (end > start) this.window.write(utf8.subarray(start, end))
    if (end === utf8.length) return
    if (this.redraws.isPastStates) this.window.write(utf8.subarray(end))
    else this.show(this.redraws.write(utf8.toString('utf8', end)))
  }

  release(): void {
    this.show(this.redraws.release())
  }

  end(): void {
    this.show(this.redraws.endLine())
  }

  take(maxBytes: number): Shown {
    const { redraws } = this
    const taken = this.window.take(maxBytes)
    const { text, hasAllStates } = this.restored(taken.text, taken.truncated ? 0 : maxBytes)
    if (!hasAllStates) this.unreported += redraws.omitted
    redraws.omitted = redraws.omittedLength = 0
    this.startsInsideLine = !redraws.isIdle
    this.printed.clear()
    return { ...taken, text }
  }

  /** How many states of redrawn lines were left out of what was taken, since the last time. */
  takeOmittedStates(): number {
    const count = this.unreported
    this.unreported = 0
    return count
  }

  /** Puts back, if there is room, escape sequences that tell lines apart, and states that are shorter than a note. */
  private restored(shown: string, maxBytes: number): { text: string; hasAllStates?: boolean } {
    const { redraws, printed } = this
    if (printed.totalBytes > 2 * this.limit) return { text: shown }
    const whole = printed.text()
    const hasAllStates =
      redraws.omitted > 0 && redraws.omittedLength < NOTE_LENGTH && redraws.isIdle && !this.startsInsideLine
    const plain = hasAllStates ? showControls(withAllStates(whole)) : shown
    const text = whole.includes('\x1b') ? showTellingEscapes(plain, whole) : plain
    return Buffer.byteLength(text) <= maxBytes ? { text, hasAllStates } : { text: shown }
  }

  private keep(utf8: Buffer): void {
    if (this.printed.totalBytes <= 2 * this.limit) this.printed.write(utf8)
  }

  private show(text: string): void {
    if (text !== '') this.window.write(lendBytes(text), this.redraws.addedLines)
    this.redraws.addedLines = 0
  }
}

/** One carriage return stands between two states, whatever erased the first. */
function withAllStates(printed: string): string {
  return withoutEscapes(showJumps(printed))
    .replace(RETURNS, '\r')
    .replace(/(^|\n)\r/g, '$1')
}
