import { isUtf8 } from 'node:buffer'
import { HeldBytes } from './held-bytes.ts'

const [NUL, LF, CR] = [0x00, 0x0a, 0x0d]
const MAX_HELD_BYTES = 64 * 1024
/** Characters such as 上 and 《 have the byte of a line feed in them. */
const MAX_FALSE_LINE_ENDS = 64
// oxlint-disable no-control-regex
const CONTROL = /[\0-\x06\x0e-\x1a\x1c-\x1f]/
/** Other text with NULs in it has at most two characters in a row that read as ASCII. */
const EVIDENT = /\r\n$|[\t-~]{3}|^[ -~]+\n$/

/** Why bytes are passed on: there are more of them, a reader wants all that there is, or the stream has ended. */
type Occasion = 'write' | 'release' | 'end'

/** `wasUtf16` says that the bytes are UTF-8 for certain. */
type Emit = (bytes: Buffer, wasUtf16: boolean) => void

interface Piece {
  end: number
  isUtf16: boolean
}

/**
 * Turns the UTF-16LE lines of a stream into UTF-8, and passes all others on as they are.
 * A line is UTF-16 if it ends in that encoding's line feed, and follows a BOM or another such line, or reads evidently so.
 */
export class Utf16Lines {
  private readonly held = new HeldBytes()
  private last = { isUtf16: false, endsLine: true }

  constructor(private readonly emit: Emit) {}

  /** Carries on from here, with no effect on this one. */
  copy(emit: Emit): Utf16Lines {
    const copy = new Utf16Lines(emit)
    copy.held.add(this.held.bytes)
    copy.last = this.last
    return copy
  }

  write(chunk: Buffer): void {
    this.held.add(chunk)
    this.passOn('write')
    if (this.held.bytes.length > MAX_HELD_BYTES) this.passOn('release')
  }

  passOn(occasion: Occasion): void {
    const { bytes } = this.held
    const runs: Piece[] = []
    for (let start = 0; start < bytes.length;) {
      const piece = (start === 0 && this.plainStart(bytes)) || this.pieceAt(bytes, start, occasion)
      if (!piece) break
      if (runs.at(-1)?.isUtf16 === piece.isUtf16) runs.pop()
      runs.push(piece)
      start = piece.end
      this.last = { isUtf16: piece.isUtf16, endsLine: bytes[start - (piece.isUtf16 ? 2 : 1)] === LF }
    }
    this.held.drop(runs.at(-1)?.end ?? 0)
    for (const [index, { end, isUtf16 }] of runs.entries()) {
      const run = bytes.subarray(runs[index - 1]?.end, end)
      this.emit(isUtf16 ? Buffer.from(run.toString('utf16le').replace(/^\ufeff/gm, '')) : run, isUtf16)
    }
    if (occasion === 'end') this.held.free()
  }

  /** In most output only the last few lines can still turn out to be UTF-16. */
  private plainStart(bytes: Buffer): Piece | undefined {
    if (this.last.isUtf16 || bytes.includes(NUL) || bytes.includes(0xff)) return undefined
    let lineEnd = bytes.length
    for (let count = 0; count <= MAX_FALSE_LINE_ENDS + 1 && lineEnd > 0; count++)
      lineEnd = bytes.lastIndexOf(LF, lineEnd - 1)
    return lineEnd > 0 ? { end: lineEnd + 1, isUtf16: false } : undefined
  }

  /** `undefined` while it depends on bytes that are yet to come. */
  private pieceAt(bytes: Buffer, start: number, occasion: Occasion): Piece | undefined {
    const firstLf = bytes.indexOf(LF, start)
    const plain = { end: firstLf + 1 || bytes.length, isUtf16: false }
    const { isUtf16: followsUtf16, endsLine } = this.last
    if (!followsUtf16 && !endsLine) return plain
    const isBegun = !endsLine || hasBom(bytes, start)
    const isExpected = isBegun || followsUtf16

    const isAligned = (index: number): boolean => index >= 0 && (index - start) % 2 === 0
    let lf = firstLf
    for (
      let count = 0;
      isAligned(lf) && bytes[lf + 1] && !hasBom(bytes, lf + 1) && count < MAX_FALSE_LINE_ENDS;
      count++
    )
      lf = bytes.indexOf(LF, lf + 1)
    if (isAligned(lf) && bytes[lf + 1] === NUL)
      return isExpected || readsAsUtf16(bytes.subarray(start, lf + 2)) ? { end: lf + 2, isUtf16: true } : plain

    const isCutShort = isAligned(lf) && lf + 1 === bytes.length
    if (occasion === 'write' && (lf < 0 || isCutShort)) return undefined
    if (occasion === 'release' && isCutShort && bytes[lf - 1] === NUL && (isExpected || bytes[lf - 2] === CR))
      return undefined
    if (!isExpected || (!isBegun && lf >= 0 && !bytes.subarray(start, firstLf).includes(NUL))) return plain

    // UTF-16 that has no line end, before the end of the bytes or before a line of other text.
    const lastNul = bytes.subarray(start, lf < 0 ? undefined : lf).lastIndexOf(NUL)
    const afterNul = lastNul % 2 === 1 ? lastNul + 1 : 0
    const rest = bytes.subarray(start, lf < 0 ? undefined : bytes.indexOf(LF, start + afterNul))
    const isWhole = rest.length % 2 === 0
    const isFollowed = (lf >= 0 || (occasion === 'end' && !isWhole)) && afterNul > 0 && isUtf8(rest.subarray(afterNul))
    const text = rest.subarray(0, isFollowed ? afterNul : undefined)
    if (!isBegun && !readsAsUtf16(text)) return plain
    let length = text.length - (text.length % 2)
    if (occasion === 'release' && lf < 0 && ((text[length - 1] ?? 0) & 0xfc) === 0xd8) length -= 2
    if (length > 0 && (endsLine || lf < 0 || afterNul > 0 || !isUtf8(text)))
      return { end: start + length, isUtf16: true }
    return occasion === 'release' && lf < 0 ? undefined : plain
  }
}

function hasBom(bytes: Buffer, index: number): boolean {
  return bytes[index] === 0xff && bytes[index + 1] === 0xfe
}

function readsAsUtf16(bytes: Buffer): boolean {
  const text = bytes.toString('utf16le')
  return !CONTROL.test(text) && (EVIDENT.test(text) || !isUtf8(bytes))
}
