import { Backlog } from './backlog.ts'
import { showControls } from './controls.ts'
import { countLines, ErrorLines, type ErrorLine } from './error-lines.ts'
import { joinLines } from './text.ts'

const LF = 0x0a
const HEAD_SHARE = 1 / 3
const ERRORS_SHARE = 1 / 5
const GAP_MARKER_BYTES = 60
const ERROR_MARKER_BYTES = 180
/** How much more may be left out so that a cut falls between lines. */
const LINE_SEARCH_BYTES = 500

/** Of the text that has not been read yet: its start, its end, and the error-like lines between them. */
export class OutputWindow {
  private readonly head: Backlog
  private readonly tail: Backlog
  private readonly errors: ErrorLines
  private firstLine = 1

  constructor(private readonly limit: number) {
    this.head = new Backlog(limit)
    // What fits once its CRLFs are LFs.
    this.tail = new Backlog(2 * limit)
    this.errors = new ErrorLines(limit * HEAD_SHARE)
  }

  private get unreadBytes(): number {
    return this.tail.totalBytes
  }

  /** The unread text as it is shown, unless only its ends are left. */
  get whole(): string | undefined {
    return this.unreadBytes <= 2 * this.limit ? showControls(this.tail.text()) : undefined
  }

  get unreadEnd(): string {
    return this.tail.text()
  }

  /** `addedLines` counts the line ends in it that the stream itself does not have. */
  write(utf8: Buffer, addedLines = 0): void {
    const room = this.limit - this.head.totalBytes
    if (room > 0) this.head.write(utf8.subarray(0, room))
    this.tail.write(utf8)
    this.errors.lineNumber -= addedLines
    this.errors.write(utf8)
  }

  take(maxBytes: number): { text: string; truncated: boolean } {
    let text = this.unreadBytes <= 2 * Math.min(maxBytes, this.limit) ? showControls(this.tail.text()) : undefined
    const truncated = text === undefined || Buffer.byteLength(text) > maxBytes
    // Control characters grow as they are shown.
    for (let room = maxBytes; text === undefined || (room > 0 && Buffer.byteLength(text) > maxBytes);) {
      room = Math.min(room, this.unreadBytes)
      text = showControls(this.bothEnds(room))
      room = Math.floor(room * Math.min(0.95, maxBytes / Buffer.byteLength(text)))
    }
    this.head.clear()
    this.tail.clear()
    this.errors.clear()
    this.firstLine = this.errors.lineNumber
    return { text, truncated }
  }

  private bothEnds(maxBytes: number): string {
    const room = Math.max(0, maxBytes - GAP_MARKER_BYTES)
    const start = cutEnd(this.head.bytes(), Math.floor(room * HEAD_SHARE))
    const tail = this.tail.bytes()
    let end = cutStart(tail, room - start.length)
    const errorRoom = Math.floor(room * ERRORS_SHARE)
    let errors = ''
    // The list takes its room from the end, which may push more error lines into the gap.
    for (let reserved = 0; ;) {
      errors = this.errorsBetween(start, end, errorRoom)
      if (Buffer.byteLength(errors) <= reserved) break
      reserved = Buffer.byteLength(errors)
      end = cutStart(tail, room - start.length - reserved)
    }
    const gap = `[... ${this.unreadBytes - start.length - end.length} bytes omitted ...]\n`
    return joinLines(start.toString(), gap) + errors + end.toString()
  }

  private errorsBetween(start: Buffer, end: Buffer, maxBytes: number): string {
    const [first, last] = [this.firstLine + countLines(start), this.errors.lineNumber - countLines(end)]
    const isOmitted = ({ number, text }: ErrorLine): boolean =>
      (number > first && number < last) ||
      (number === first && first < last) ||
      (number === last && !start.includes(text) && !end.includes(text))
    const omitted = this.errors.found.filter(isOmitted)
    const entry = ({ number, text }: ErrorLine): string => `${number}: ${text.replace(/\r$/, '')}\n`
    let room = maxBytes - ERROR_MARKER_BYTES
    const kept = omitted
      .toSorted((one, other) => Number(other.isReport) - Number(one.isReport))
      .filter((line) => (room -= Buffer.byteLength(entry(line))) >= 0)
      .toSorted((one, other) => one.number - other.number)
    if (kept.length === 0) return ''
    const isAll = kept.length === omitted.length && this.errors.firstSkipped >= last
    return `[${isAll ? 'the' : 'some of the'} error-like lines among them, by line number]\n${kept.map(entry).join('')}[... the output goes on at line ${last} ...]\n`
  }
}

function cutEnd(bytes: Buffer, length: number): Buffer {
  const lineEnd = bytes.subarray(0, length).lastIndexOf(LF) + 1
  if (lineEnd > 0 && length - lineEnd < LINE_SEARCH_BYTES) return bytes.subarray(0, lineEnd)
  let end = length
  while (isInsideCharacter(bytes, end)) end--
  return bytes.subarray(0, end)
}

function cutStart(bytes: Buffer, length: number): Buffer {
  let start = bytes.length - length
  const lineStart = bytes.indexOf(LF, start) + 1
  if (lineStart > 0 && lineStart < bytes.length && lineStart - start < LINE_SEARCH_BYTES)
    return bytes.subarray(lineStart)
  while (isInsideCharacter(bytes, start)) start++
  return bytes.subarray(start)
}

function isInsideCharacter(bytes: Buffer, index: number): boolean {
  return ((bytes[index] ?? 0) & 0xc0) === 0x80
}
