import { Backlog } from './backlog.ts'

/** For both streams together. It leaves room for markers under DSH's 50,000 bytes, past which the exit pill is lost. */
export const MAX_OUTPUT_BYTES = 46_000

const LF = 0x0a
const HEAD_SHARE = 1 / 3
const GAP_MARKER_BYTES = 60
/** How much more may be left out so that a cut falls between lines. */
const LINE_SEARCH_BYTES = 500

/** The start and the end of the UTF-8 that has not been read yet. */
export class OutputWindow {
  private readonly head = new Backlog(MAX_OUTPUT_BYTES)
  private readonly tail = new Backlog(MAX_OUTPUT_BYTES)

  get unreadBytes(): number {
    return this.tail.totalBytes
  }

  get unreadEnd(): string {
    return this.tail.bytes().toString()
  }

  write(utf8: Buffer): void {
    const room = MAX_OUTPUT_BYTES - this.head.totalBytes
    if (room > 0) this.head.write(utf8.subarray(0, room))
    this.tail.write(utf8)
  }

  take(maxBytes: number): { text: string; truncated: boolean } {
    const truncated = this.unreadBytes > maxBytes
    const text = truncated ? this.bothEnds(maxBytes - GAP_MARKER_BYTES) : this.tail.bytes().toString()
    this.head.clear()
    this.tail.clear()
    return { text, truncated }
  }

  private bothEnds(maxBytes: number): string {
    const start = cutEnd(this.head.bytes(), Math.floor(maxBytes * HEAD_SHARE))
    const end = cutStart(this.tail.bytes(), maxBytes - start.length)
    const gap = `[... ${this.unreadBytes - start.length - end.length} bytes omitted ...]`
    return `${start.toString()}${start.at(-1) === LF ? '' : '\n'}${gap}\n${end.toString()}`
  }
}

function cutEnd(bytes: Buffer, length: number): Buffer {
  const lineEnd = bytes.lastIndexOf(LF, length - 1) + 1
  if (lineEnd > 0 && length - lineEnd < LINE_SEARCH_BYTES) return bytes.subarray(0, lineEnd)
  let end = length
  while (isInsideCharacter(bytes, end)) end--
  return bytes.subarray(0, end)
}

function cutStart(bytes: Buffer, length: number): Buffer {
  let start = bytes.length - length
  const lineStart = bytes.indexOf(LF, start) + 1
  if (lineStart > 0 && lineStart - start < LINE_SEARCH_BYTES) return bytes.subarray(lineStart)
  while (isInsideCharacter(bytes, start)) start++
  return bytes.subarray(start)
}

function isInsideCharacter(bytes: Buffer, index: number): boolean {
  return ((bytes[index] ?? 0) & 0xc0) === 0x80
}
