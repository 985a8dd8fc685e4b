import { isAscii, isUtf8 } from 'node:buffer'
import stripAnsi from 'strip-ansi'
import { iconv } from '../../../base/encoding.ts'

const [NUL, LF, CR, ESC] = [0x00, 0x0a, 0x0d, 0x1b]
const EMPTY = Buffer.alloc(0)
/** A longer line is decoded in pieces, so that memory stays bounded. */
const MAX_HELD_BYTES = 64 * 1024
const MAX_ESCAPE_BYTES = 256
// oxlint-disable-next-line no-control-regex
const UNFINISHED_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b]*\x1b?|[ -/]*)$/
// oxlint-disable-next-line no-control-regex
const LAST_RETURN = /\r(?:[\r\0]|\x1b\[[0-?]*[ -/]*[@-~])*$/

/**
 * Turns a command's bytes into clean UTF-8, wherever the chunks split.
 * The one rule: a line that is valid UTF-8 is UTF-8, and any other line is in `encoding`.
 * What it is given and what it emits are both only lent: keep a copy.
 */
export class LineDecoder {
  /** The part of the current line that has not been passed on. */
  private held: Buffer = EMPTY
  /** Where `held` lies. It is reused, because a buffer for every chunk of a long line piles up as garbage. */
  private store: Buffer = EMPTY
  private isLineOpen = false
  /** Set once a piece of the current line was not UTF-8. */
  private lineDecoder: { write(bytes: Buffer): string; end(): string | undefined } | undefined

  constructor(
    private readonly encoding: string,
    private readonly emit: (utf8: Buffer) => void,
  ) {}

  write(chunk: Buffer): void {
    const firstEnd = chunk.indexOf(LF) + 1
    const lastEnd = chunk.lastIndexOf(LF) + 1
    if (firstEnd > 0) {
      this.hold(chunk.subarray(0, firstEnd))
      this.end()
      if (lastEnd > firstEnd) this.passOnLines(chunk.subarray(firstEnd, lastEnd))
    }
    this.hold(chunk.subarray(lastEnd))
    if (this.held.length > MAX_HELD_BYTES) this.dropOverwrittenStates()
    if (this.held.length > MAX_HELD_BYTES) this.release()
  }

  /** True if the unfinished line reads the same whatever follows it. */
  get isSettled(): boolean {
    return isAscii(this.held) && isClean(this.held)
  }

  /** How the part of the line that has not been passed on reads for now. */
  get unfinished(): string {
    const whole = this.held.subarray(0, endOfWholeControls(this.held))
    const utf8 = whole.subarray(0, endOfWholeCharacters(whole))
    return clean(!this.lineDecoder && isUtf8(utf8) ? utf8.toString() : iconv().decode(whole, this.encoding))
  }

  /** Passes on the unfinished line, but for a last character or escape sequence that is cut short. */
  release(): void {
    const end = this.lineDecoder
      ? endOfWholeControls(this.held)
      : endOfWholeCharacters(this.held.subarray(0, endOfWholeControls(this.held)))
    if (end > 0) this.passOn(this.held.subarray(0, end), false)
    this.held = this.held.subarray(end)
  }

  end(): void {
    this.passOn(this.held, true)
    this.held = EMPTY
  }

  private hold(bytes: Buffer): void {
    const length = this.held.length + bytes.length
    if (length > this.store.length) this.store = Buffer.allocUnsafe(2 * length)
    bytes.copy(this.store, this.held.copy(this.store))
    this.held = this.store.subarray(0, length)
  }

  private passOnLines(lines: Buffer): void {
    if (isUtf8(lines)) return this.emit(isClean(lines) ? lines : Buffer.from(clean(lines.toString())))
    // All are decoded at once, and both ways: a decoder for every line would stall DSH during a flood.
    const asUtf8 = lines.toString().split('\n')
    const texts = iconv().decode(lines, this.encoding).split('\n')
    let end = 0
    for (const [index, text] of asUtf8.entries()) {
      const start = end
      end = lines.indexOf(LF, start) + 1
      // U+FFFD stands for bad bytes, unless the command printed it.
      if (!text.includes('\ufffd') || isUtf8(lines.subarray(start, end))) texts[index] = text
    }
    this.emit(Buffer.from(clean(texts.join('\n'))))
  }

  private passOn(piece: Buffer, endsLine: boolean): void {
    if (!this.lineDecoder && !isUtf8(piece)) this.lineDecoder = iconv().getDecoder(this.encoding)
    const utf8 = !this.lineDecoder && isClean(piece) ? piece : Buffer.from(this.cleanPiece(piece, endsLine))
    if (utf8.length > 0) this.emit(utf8)
    this.isLineOpen = !endsLine && (this.isLineOpen || utf8.length > 0)
    if (endsLine) this.lineDecoder = undefined
  }

  private cleanPiece(piece: Buffer, endsLine: boolean): string {
    const decoder = this.lineDecoder
    const text = decoder ? decoder.write(piece) + ((endsLine && decoder.end()) || '') : piece.toString()
    // What was passed on cannot be overwritten, so a progress bar's next state gets a line of its own.
    return (this.isLineOpen && /\r[^\r\n]/.test(visible(text)) ? '\n' : '') + clean(text)
  }

  /** A progress bar that never ends its line. Half of the buffer is plenty to hold its last state. */
  private dropOverwrittenStates(): void {
    const cut = this.held.lastIndexOf(CR, -MAX_HELD_BYTES / 2)
    if (cut > 0) this.held = this.held.subarray(cut)
  }
}

function isClean(bytes: Buffer): boolean {
  return !bytes.includes(ESC) && !bytes.includes(CR) && !bytes.includes(NUL)
}

function clean(text: string): string {
  const plain = visible(text).replaceAll('\r\n', '\n')
  return plain.includes('\r') ? plain.split('\n').map(lastState).join('\n') : plain
}

function visible(text: string): string {
  const withoutNul = text.replace(/\0+/g, '')
  // An unended title sequence would otherwise swallow the lines after it.
  return withoutNul.includes('\x1b]') ? withoutNul.split('\n').map(stripAnsi).join('\n') : stripAnsi(withoutNul)
}

function lastState(line: string): string {
  return line.split('\r').findLast((state) => state !== '') ?? ''
}

/** A carriage return with no text after it may yet turn out to be half of a CRLF, or to start a new state. */
function endOfWholeControls(bytes: Buffer): number {
  const tail = bytes.subarray(-MAX_ESCAPE_BYTES).toString('latin1')
  const whole = tail.replace(UNFINISHED_ESCAPE, '').replace(LAST_RETURN, '')
  return bytes.length - (tail.length - whole.length)
}

function endOfWholeCharacters(bytes: Buffer): number {
  for (let back = 1; back <= 3; back++) {
    const byte = bytes[bytes.length - back] ?? 0
    if (byte < 0x80) break
    if (byte >= 0xc0) return back < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? bytes.length - back : bytes.length
  }
  return bytes.length
}
