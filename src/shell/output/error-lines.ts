const LF = 0x0a
/** For each rank, past the part that a result may show anyway. */
const MAX_LINES = 100
const MAX_ALIKE = 10
/** Searching is slower than a pipe. */
const MAX_SCANNED_BYTES = 64 * 1024 * 1024
/** The most whose count of line ends still fits in a byte. */
const SUMMED_BYTES = 252
const EXCERPT_BYTES = { before: 200, after: 200 }

// Text is searched as Latin-1, which costs no decoding and keeps its offsets.
const asLatin1 = (source: string): string => Buffer.from(source).toString('latin1')
/** Picks the lines to look at. Some words lack their start, since few first letters make the search twice as fast. */
const ERROR_WORD = new RegExp(
  asLatin1(
    String.raw`e(?:rr(?:or|!)|xception)|fa(?:il|tal)|panic|traceback|no(?:t ok|t found| such file)|de(?:nied|fined reference)|tation fault|\*\*\* |错误|失败|异常|✗|✖|✕`,
  ),
  'gi',
)
/** As compilers, test runners and runtimes report one. */
const REPORT = new RegExp(
  asLatin1(
    String.raw`(?<![\w-])(?:[Ee]rror|[Ff]atal|panic)(?: [A-Z]+\d+|\[\w+\])?:(?!:)|\w(?:Error|Exception)(?::(?!:)|\s*$)|\b(?:ERROR|ERR!|FAIL(?:ED|URE)?|FATAL)(?!\w)|^\s*not ok |^Traceback |panicked at|undefined reference|Segmentation fault|: \*\*\* |错误(?: ?[A-Z]+\d+)?(?::|：)|✗|✖|✕`,
  ),
)
/** A word of its own, and not a part of a file's name, a flag or a count of none. */
const MENTION = new RegExp(
  asLatin1(
    String.raw`(?<![\w/\\.-]|\b(?:0|no) )(?:errors?|fail(?:ed|s|ures?)?|fatal|exception|not found|no such file|denied)(?![\w/\\-]|\.\w|[:=] ?0\b)|错误|失败|异常`,
  ),
  'i',
)

export interface ErrorLine {
  number: number
  text: string
  /** A report ranks above a mere mention. */
  isReport: boolean
}

/** Numbers a stream's lines, and remembers a bounded choice of those that look like errors. */
export class ErrorLines {
  /** Of the line that the next byte belongs to. */
  lineNumber = 1
  found: ErrorLine[] = []
  /** The first line that was not remembered. */
  firstSkipped = Infinity
  private scannedBytes = 0
  private counts = { report: 0, mention: 0 }
  private readonly shapes = new Map<string, number>()

  /** Lines in the first `freeBytes` do not count against the bounds. */
  constructor(private readonly freeBytes: number) {}

  write(utf8: Buffer): void {
    const isSpent = this.isFull('report') || this.scannedBytes > MAX_SCANNED_BYTES
    const text = isSpent ? '' : utf8.toString('latin1')
    let counted = 0
    ERROR_WORD.lastIndex = 0
    for (let match; !this.isFull('report') && (match = ERROR_WORD.exec(text));) {
      const lineStart = text.lastIndexOf('\n', match.index) + 1
      const lineEnd = (text.indexOf('\n', match.index) + 1 || text.length + 1) - 1
      this.lineNumber += countLines(utf8.subarray(counted, lineStart))
      counted = lineStart
      this.consider(text.slice(lineStart, lineEnd), this.scannedBytes + lineStart < this.freeBytes)
      ERROR_WORD.lastIndex = lineEnd
    }
    if (isSpent || this.isFull('report')) this.firstSkipped = Math.min(this.firstSkipped, this.lineNumber)
    this.lineNumber += countLines(utf8.subarray(counted))
    this.scannedBytes += utf8.length
  }

  /** Starts afresh, but for the numbering. */
  clear(): void {
    this.found = []
    this.firstSkipped = Infinity
    this.scannedBytes = 0
    this.counts = { report: 0, mention: 0 }
    this.shapes.clear()
  }

  private consider(line: string, isFree: boolean): void {
    const report = REPORT.exec(line)
    const match = report ?? MENTION.exec(line)
    if (!match) return
    const start = Math.max(0, match.index - EXCERPT_BYTES.before)
    const end = match.index + EXCERPT_BYTES.after
    const excerpt = line.slice(start, end)
    if (!isFree && !this.admits(report ? 'report' : 'mention', excerpt.replace(/\d+/g, '0'))) {
      this.firstSkipped = Math.min(this.firstSkipped, this.lineNumber)
      return
    }
    const whole = Buffer.from(excerpt, 'latin1')
      .toString()
      .replace(/^\ufffd+|\ufffd+$/g, '')
    const text = `${start > 0 ? '…' : ''}${whole}${end < line.length ? '…' : ''}`
    this.found.push({ number: this.lineNumber, text, isReport: report !== null })
  }

  /** Lines that differ only in their numbers must not crowd out the others. */
  private admits(rank: 'report' | 'mention', shape: string): boolean {
    const alike = this.shapes.get(shape) ?? 0
    if (this.isFull(rank) || alike >= MAX_ALIKE) return false
    this.shapes.set(shape, alike + 1)
    this.counts[rank]++
    return true
  }

  private isFull(rank: 'report' | 'mention'): boolean {
    return this.counts[rank] >= MAX_LINES
  }
}

/** Four bytes at a time, since a flood passes through here: each LF becomes a zero byte, and then a one that is summed. */
export function countLines(bytes: Buffer): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const wordsEnd = bytes.length & ~3
  let count = 0
  for (let index = 0; index < wordsEnd;) {
    let sums = 0
    for (const end = Math.min(index + SUMMED_BYTES, wordsEnd); index < end; index += 4) {
      const word = view.getInt32(index, true) ^ 0x0a0a0a0a
      sums = (sums + ((~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >>> 7) & 0x01010101)) | 0
    }
    count += Math.imul(sums, 0x01010101) >>> 24
  }
  for (let index = wordsEnd; index < bytes.length; index++) if (bytes[index] === LF) count++
  return count
}
