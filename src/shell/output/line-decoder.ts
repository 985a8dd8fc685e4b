import { isAscii, isUtf8 } from 'node:buffer'
import { iconv } from '../../base/encoding.ts'
import { HeldBytes } from './held-bytes.ts'
import { Utf16Lines } from './utf16-lines.ts'

const [LF, CR] = [0x0a, 0x0d]
/** A longer line is decoded in pieces, so that memory stays bounded. */
const MAX_HELD_BYTES = 64 * 1024
const MAX_ESCAPE_BYTES = 256
// oxlint-disable no-control-regex
const UNFINISHED_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b]*\x1b?|[ -/]*)$/
const LAST_RETURN = /(?:\x1b\[2K)?\r(?:\r|\x1b\[[0-?]*[ -/]*[@-~])*$/

/**
 * Turns a command's bytes into UTF-8, wherever the chunks split. No piece ends inside a character, an escape sequence or a
 * CRLF. A line that is not UTF-16 is UTF-8 if it is valid as such, and is otherwise in `encoding`.
 * What it is given and what it emits are both only lent: keep a copy.
 */
export class LineDecoder {
  private utf16 = new Utf16Lines((bytes) => this.writeLines(bytes))
  /** The part of the current line that has not been passed on. */
  private readonly held = new HeldBytes()
  /** Set once a piece of the current line was not UTF-8. */
  private lineDecoder: { write(bytes: Buffer): string; end(): string | undefined } | undefined

  constructor(
    private readonly encoding: string,
    private readonly emit: (utf8: Buffer) => void,
  ) {}

  write(chunk: Buffer): void {
    this.utf16.write(chunk)
  }

  /** How the bytes that have not been passed on read for now. */
  get unfinished(): string {
    let text = ''
    const copy = new LineDecoder(this.encoding, (utf8) => (text += utf8.toString()))
    copy.utf16 = this.utf16.copy((bytes) => copy.writeLines(bytes))
    copy.held.add(this.held.bytes)
    copy.lineDecoder = this.lineDecoder && iconv().getDecoder(this.encoding)
    copy.release()
    return text
  }

  /** Passes on all whole lines, and an unfinished one that reads the same whatever follows it. */
  releaseSettled(): void {
    this.utf16.passOn('release')
    if (isAscii(this.held.bytes) && !this.held.bytes.includes(CR)) this.releaseHeld()
  }

  /** Passes on the unfinished line too, but for a last character or escape sequence that is cut short. */
  release(): void {
    this.utf16.passOn('release')
    this.releaseHeld()
  }

  end(): void {
    this.utf16.passOn('end')
    this.endLine()
  }

  private writeLines(bytes: Buffer): void {
    const firstEnd = bytes.indexOf(LF) + 1
    const lastEnd = bytes.lastIndexOf(LF) + 1
    if (firstEnd > 0) {
      this.held.add(bytes.subarray(0, firstEnd))
      this.endLine()
      if (lastEnd > firstEnd) this.passOnLines(bytes.subarray(firstEnd, lastEnd))
    }
    this.held.add(bytes.subarray(lastEnd))
    if (this.held.bytes.length > MAX_HELD_BYTES) this.releaseHeld()
  }

  private endLine(): void {
    this.passOn(this.held.bytes.length, true)
  }

  private releaseHeld(): void {
    const { bytes } = this.held
    const end = endOfWholeControls(bytes)
    this.passOn(this.lineDecoder ? end : endOfWholeCharacters(bytes.subarray(0, end)), false)
  }

  private passOnLines(lines: Buffer): void {
    if (isUtf8(lines)) return this.emit(lines)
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
    this.emit(Buffer.from(texts.join('\n')))
  }

  private passOn(length: number, endsLine: boolean): void {
    const piece = this.held.bytes.subarray(0, length)
    this.held.drop(length)
    if (!this.lineDecoder && !isUtf8(piece)) this.lineDecoder = iconv().getDecoder(this.encoding)
    const decoder = this.lineDecoder
    const utf8 = decoder ? Buffer.from(decoder.write(piece) + ((endsLine && decoder.end()) || '')) : piece
    if (utf8.length > 0) this.emit(utf8)
    if (endsLine) this.lineDecoder = undefined
  }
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
