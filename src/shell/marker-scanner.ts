import type { Marker } from './protocol.ts'

const EMPTY = Buffer.alloc(0)

interface Expectation {
  marker: Buffer
  fieldCount: number
  onFound: (fields: string[]) => void
}

/** Takes the expected markers out of a stream, in order, wherever the chunks split. */
export class MarkerScanner {
  private expected: Expectation[] = []
  private held: Buffer = EMPTY

  constructor(
    private readonly onBytes: (bytes: Buffer) => void,
    private readonly encoding: BufferEncoding = 'utf8',
  ) {}

  get isExpecting(): boolean {
    return this.expected.length > 0
  }

  /** `onFound` runs before any byte that follows the marker is passed on. */
  expect(marker: Marker, fieldCount: number, onFound: (fields: string[]) => void): void {
    this.expected.push({ marker: marker.bytes, fieldCount, onFound })
  }

  write(chunk: Buffer): void {
    let rest = this.held.length > 0 ? Buffer.concat([this.held, chunk]) : chunk
    for (let next = this.expected[0]; next; next = this.expected[0]) {
      const start = startOf(next.marker, rest)
      this.passOn(rest.subarray(0, start))
      rest = rest.subarray(start)
      const found = readFields(rest, next, this.encoding)
      if (!found) {
        this.held = Buffer.from(rest)
        return
      }
      rest = found.rest
      this.expected.shift()
      next.onFound(found.fields)
    }
    this.held = EMPTY
    this.passOn(rest)
  }

  /** No marker will come: what looked like the start of one was output. */
  end(): void {
    this.expected = []
    this.write(EMPTY)
  }

  /** Passes on what only looks like the start of a marker, and goes on expecting. */
  flush(): void {
    if (this.held.length >= (this.expected[0]?.marker.length ?? 0)) return
    this.passOn(this.held)
    this.held = EMPTY
  }

  private passOn(bytes: Buffer): void {
    if (bytes.length > 0) this.onBytes(bytes)
  }
}

/** Where the marker is, or may begin if the next chunk completes it; otherwise the end. */
function startOf(marker: Buffer, bytes: Buffer): number {
  const whole = bytes.indexOf(marker)
  if (whole >= 0) return whole
  const tail = bytes.subarray(-marker.length)
  const lead = tail.lastIndexOf(marker.subarray(0, 1))
  const isPrefix = lead >= 0 && tail.subarray(lead).equals(marker.subarray(0, tail.length - lead))
  return isPrefix ? bytes.length - tail.length + lead : bytes.length
}

function readFields(
  bytes: Buffer,
  { marker, fieldCount }: Expectation,
  encoding: BufferEncoding,
): { fields: string[]; rest: Buffer } | undefined {
  if (bytes.length < marker.length) return undefined
  const fields: string[] = []
  let start = marker.length
  while (fields.length < fieldCount) {
    const end = bytes.indexOf(0, start)
    if (end < 0) return undefined
    fields.push(bytes.toString(encoding, start, end))
    start = end + 1
  }
  return { fields, rest: bytes.subarray(start) }
}
