const LF = 0x0a
/** For each rank, past the part that a result may show anyway. */
const MAX_LINES = 100
const MAX_ALIKE = 10
const EXCERPT_BYTES = { before: 200, after: 200 }

// Text is searched as Latin-1, which costs no decoding and keeps its offsets.
const asLatin1 = (source: string): string => Buffer.from(source).toString('latin1')
/** Five bytes of each word that the patterns below look for, in any case. A line with none is not looked at. */
const FRAGMENTS =
  'error|err!?|xcept|?fail|fatal|panic|aceba|ot ok|t fou|uch f|denie|d ref|n fau|: ***|错误|失败|异常|?✗?|?✖?|?✕?'
/** A pair's entry has a bit for each group of fragments that it can begin, one for each that it can end, and its line ends. */
const GROUPS = 15
const LINE_ENDS = 0b11
const ENDS = ((1 << GROUPS) - 1) << 2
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
    for (let start = 0; start < utf8.length;) {
      const { index, lineEnds } = findFragment(utf8, start, this.isFull('report') ? 0 : ENDS)
      this.lineNumber += lineEnds
      if (index >= utf8.length) break
      const lineStart = utf8.lastIndexOf(LF, index - 1) + 1
      start = (utf8.indexOf(LF, index) + 1 || utf8.length + 1) - 1
      this.consider(utf8.toString('latin1', lineStart, start), this.scannedBytes + lineStart < this.freeBytes)
      if (this.isFull('report')) this.firstSkipped = Math.min(this.firstSkipped, this.lineNumber + 1)
    }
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

export function countLines(bytes: Buffer): number {
  return findFragment(bytes, 0, 0).lineEnds
}

/**
 * Where the next fragment may be, and how many lines end before it. A flood passes through here, so it looks up two
 * bytes at once: of a fragment's five, four always make two whole pairs. A regular expression is five times slower.
 */
function findFragment(bytes: Buffer, start: number, wanted: number): { index: number; lineEnds: number } {
  const table = (pairs ??= tableOfPairs())
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  let index = start
  let lineEnds = 0
  let previous = 0
  for (const last = bytes.length - 3; index < last; index += 4) {
    const word = view.getInt32(index, true)
    const low = table[word & 0xffff] ?? 0
    const high = table[word >>> 16] ?? 0
    if ((((previous >>> GROUPS) & low) | ((low >>> GROUPS) & high)) & wanted) break
    previous = high
    lineEnds = (lineEnds + (low & LINE_ENDS) + (high & LINE_ENDS)) | 0
  }
  for (; index + 1 < bytes.length; index += 2) {
    const pair = table[view.getUint16(index, true)] ?? 0
    if ((previous >>> GROUPS) & pair & wanted) return { index, lineEnds }
    previous = pair
    lineEnds += pair & LINE_ENDS
  }
  return { index: bytes.length, lineEnds: lineEnds + Number(bytes[index] === LF) }
}

let pairs: Int32Array | undefined

function tableOfPairs(): Int32Array {
  const table = new Int32Array(0x10000)
  const anyByte = Array.from({ length: 256 }, (_, byte) => byte)
  const spellings = (byte = 0): number[] =>
    byte === 0x3f ? anyByte : byte >= 0x61 && byte <= 0x7a ? [byte, byte - 0x20] : [byte]
  const mark = (first: number | undefined, second: number | undefined, bit: number): void => {
    for (const low of spellings(first))
      for (const high of spellings(second)) table[low | (high << 8)] = (table[low | (high << 8)] ?? 0) | bit
  }
  for (const byte of anyByte) table[LF | (byte << 8)] = table[byte | (LF << 8)] = byte === LF ? 2 : 1
  for (const [number, fragment] of FRAGMENTS.split('|').entries()) {
    const bytes = Buffer.from(fragment)
    for (const offset of [0, 1]) {
      const bit = 4 << ((2 * number + offset) % GROUPS)
      mark(bytes[offset], bytes[offset + 1], bit << GROUPS)
      mark(bytes[offset + 2], bytes[offset + 3], bit)
    }
  }
  return table
}
