import { isAscii, isUtf8 } from 'node:buffer'
import { iconv } from '../../base/encoding.ts'
import { encodingsOf, isPlainlyUtf8, UTF8, type CodePageNames, type Stretch } from './encoding-rules.ts'
import { HeldBytes } from './held-bytes.ts'
import { Utf16Lines } from './utf16-lines.ts'

const [LF, CR] = [0x0a, 0x0d]
/** A longer line is decoded in pieces, so that memory stays bounded. */
const MAX_HELD_BYTES = 64 * 1024
/** What is known of each line then dies young, and a flood of short ones does not grow DSH's heap. */
const BATCH_BYTES = 1024
const MAX_ESCAPE_BYTES = 256
// oxlint-disable no-control-regex
const LINES = /[^\n]*\n|[^\n]+/g
const UNFINISHED_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b]*\x1b?|[ -/]*)$/
const LAST_RETURN = /(?:\x1b\[2K)?\r(?:\r|\x1b\[[0-?]*[ -/]*[@-~])*$/

/**
 * Turns a command's bytes into UTF-8, wherever the chunks split. No piece ends inside a character, an escape sequence or a
 * CRLF. encoding-rules.ts says how a line that is not UTF-16 is read.
 * What it is given and what it emits are both only lent: keep a copy.
 */
export class LineDecoder {
  /** The code page that was last needed, if any was. */
  usedPage: string | undefined
  private utf16 = new Utf16Lines((bytes, wasUtf16) => this.writeLines(bytes, wasUtf16))
  /** The part of the current line that has not been passed on. */
  private readonly held = new HeldBytes()
  /** Set once a piece of the current line ended in a code page, which then holds for the rest of it. */
  private rest: { encoding: string; decoder: { write(bytes: Buffer): string; end(): string | undefined } } | undefined
  /** What the current line may be in. */
  private pages: CodePageNames

  constructor(
    private readonly codePages: CodePageNames,
    private readonly emit: (utf8: Buffer) => void,
  ) {
    this.pages = codePages
  }

  write(chunk: Buffer): void {
    this.utf16.write(chunk)
  }

  /** How the bytes that have not been passed on read for now. */
  get unfinished(): string {
    let text = ''
    const copy = new LineDecoder(this.codePages, (utf8) => (text += utf8.toString()))
    copy.utf16 = this.utf16.copy((bytes, wasUtf16) => copy.writeLines(bytes, wasUtf16))
    copy.pages = this.pages
    copy.held.add(this.held.bytes)
    if (this.rest) copy.readRestIn(this.rest.encoding)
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
    this.held.free()
  }

  private writeLines(bytes: Buffer, wasUtf16: boolean): void {
    this.pages = wasUtf16 ? [UTF8] : this.codePages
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
    const line = this.held.bytes
    this.held.drop(line.length)
    if (this.rest) this.emitText(this.rest.decoder.write(line) + (this.rest.decoder.end() ?? ''))
    else if (line.length > 0) this.passOnLines(line)
    this.rest = undefined
  }

  private releaseHeld(): void {
    let piece = this.held.bytes.subarray(0, endOfWholeControls(this.held.bytes))
    if (!this.rest) {
      const asUtf8 = piece.subarray(0, endOfWholeCharacters(piece))
      if (isPlainlyUtf8(asUtf8, this.pages)) {
        this.held.drop(asUtf8.length)
        return asUtf8.length > 0 ? this.emit(asUtf8) : undefined
      }
      const stretches = encodingsOf((isUtf8(asUtf8) ? asUtf8 : piece).toString('latin1'), this.pages, false)
      const { encoding = UTF8 } = stretches.pop() ?? {}
      const settled = stretches.reduce((sum, { length }) => sum + length, 0)
      this.emitStretches(piece, stretches)
      this.held.drop(settled)
      piece = (encoding === UTF8 ? asUtf8 : piece).subarray(settled)
      if (encoding !== UTF8) this.readRestIn(encoding)
    }
    this.held.drop(piece.length)
    this.emitText(this.rest ? this.rest.decoder.write(piece) : piece.toString())
  }

  private readRestIn(encoding: string): void {
    this.usedPage = encoding
    this.rest = { encoding, decoder: iconv().getDecoder(encoding) }
  }

  private passOnLines(lines: Buffer): void {
    if (isAscii(lines) || isPlainlyUtf8(lines, this.pages)) return this.emit(lines)
    for (let rest = lines; rest.length > 0;) {
      const batch = rest.subarray(0, rest.indexOf(LF, BATCH_BYTES) + 1 || rest.length)
      const stretches = (batch.toString('latin1').match(LINES) ?? []).flatMap((line) => encodingsOf(line, this.pages))
      this.emitStretches(batch, stretches)
      rest = rest.subarray(batch.length)
    }
  }

  private emitStretches(bytes: Buffer, stretches: Stretch[]): void {
    this.usedPage = stretches.find(({ encoding }) => encoding !== UTF8)?.encoding ?? this.usedPage
    this.emitText(decode(bytes, stretches))
  }

  private emitText(text: string): void {
    if (text !== '') this.emit(Buffer.from(text))
  }
}

/** Neighbours in one encoding are decoded at once: a decoder for every line would stall DSH during a flood. */
function decode(bytes: Buffer, stretches: Stretch[]): string {
  let [text, start, end] = ['', 0, 0]
  for (const [index, { encoding, length }] of stretches.entries()) {
    end += length
    if (stretches[index + 1]?.encoding === encoding) continue
    const part = bytes.subarray(start, end)
    text += encoding === UTF8 ? part.toString() : iconv().decode(part, encoding)
    start = end
  }
  return text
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
