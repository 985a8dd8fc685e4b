import { OutputWindow } from './output-window.ts'
import { Redraws } from './redraws.ts'
import { lendUtf8 } from './text.ts'

const LF = 0x0a

export interface Shown {
  text: string
  truncated: boolean
}

/** A stream as the model reads it. Each part is handed out once. */
export class Display {
  private readonly redraws = new Redraws()
  private readonly window: OutputWindow

  constructor(limit: number) {
    this.window = new OutputWindow(limit)
  }

  get shownBytes(): number {
    return this.window.shownBytes
  }

  get unreadEnd(): string {
    return this.window.unreadEnd + this.redraws.unshown
  }

  /** Whether a line that may be redrawn is waiting for `release`. */
  get holdsReturn(): boolean {
    return this.redraws.hasReturn
  }

  write(text: string): void {
    this.show(this.redraws.write(text))
  }

  /** For text with no carriage return and no escape sequence. Its whole lines need no decoding. */
  writePlain(utf8: Buffer): void {
    const start = this.redraws.isIdle ? 0 : utf8.indexOf(LF) + 1
    const end = utf8.lastIndexOf(LF) + 1
    if (start > 0) this.write(utf8.toString('utf8', 0, start))
    if (end > start) this.window.write(utf8.subarray(start, end))
    if (end < utf8.length) this.write(utf8.toString('utf8', end))
  }

  release(): void {
    this.show(this.redraws.release())
  }

  end(): void {
    this.show(this.redraws.endLine())
  }

  take(maxBytes: number): Shown {
    return this.window.take(maxBytes)
  }

  /** How many states of redrawn lines were left out since the last time. */
  takeOmittedStates(): number {
    const { omitted } = this.redraws
    this.redraws.omitted = 0
    return omitted
  }

  private show(text: string): void {
    if (text !== '') this.window.write(lendUtf8(text), this.redraws.addedLines)
    this.redraws.addedLines = 0
  }
}
