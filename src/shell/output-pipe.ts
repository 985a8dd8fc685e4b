import { Socket } from 'node:net'
import type { Readable } from 'node:stream'
import { MarkerScanner } from './marker-scanner.ts'
import { Backlog } from './output/backlog.ts'
import type { ByteSink } from './output/command-output.ts'
import type { Marker } from './protocol.ts'

const UNCLAIMED_BYTES = 16 * 1024
const FLOOD_CHUNK_BYTES = 4096
const THROTTLE_MS = 20
const BYTES_PER_TURN = 1024 * 1024
const MS_PER_TURN = 20

/** One of a shell's output pipes. Bytes go to the running command's sink, and between commands to a backlog. */
export class OutputPipe {
  readonly unclaimed = new Backlog(UNCLAIMED_BYTES)
  readonly closed: Promise<void>
  /** Resolves at the first byte. */
  readonly hasSpoken: Promise<void>
  sink: ByteSink | undefined
  private bytesThisTurn = 0
  private msThisTurn = 0
  private readonly scanner = new MarkerScanner((bytes) => (this.sink ?? this.unclaimed).write(bytes))

  private listener: MarkerScanner | undefined

  constructor(private readonly pipe: Readable) {
    this.closed = new Promise((resolve) =>
      pipe
        .once('end', resolve)
        .once('close', resolve)
        .on('error', () => resolve()),
    )
    const speech = Promise.withResolvers<void>()
    this.hasSpoken = speech.promise
    pipe.on('data', (chunk: Buffer) => {
      speech.resolve()
      this.bytesThisTurn += chunk.length
      const startedAt = performance.now()
      ;(this.listener ?? this.scanner).write(chunk)
      this.msThisTurn += performance.now() - startedAt
      if (chunk.length >= FLOOD_CHUNK_BYTES && pipe instanceof Socket && pipe.listenerCount('data') === 1) free(chunk)
      if (!this.sink && !this.scanner.isExpecting) this.throttle()
      else if (this.bytesThisTurn >= BYTES_PER_TURN || this.msThisTurn >= MS_PER_TURN) this.yieldTurn()
    })
  }

  get isOpen(): boolean {
    return !this.pipe.readableEnded && !this.pipe.destroyed
  }

  expect(marker: Marker, fieldCount: number, onFound: (fields: string[]) => void): void {
    this.scanner.expect(marker, fieldCount, onFound)
    this.pipe.resume()
  }

  /** Takes this marker out wherever and however often it comes. Its fields have a character for each byte. */
  listen(marker: Marker, fieldCount: number, onFound: (fields: string[]) => void): void {
    if (this.listener) return
    const listener = (this.listener = new MarkerScanner((bytes) => this.scanner.write(bytes), 'latin1'))
    const expectNext = (): void =>
      listener.expect(marker, fieldCount, (fields) => {
        expectNext()
        onFound(fields)
      })
    expectNext()
  }

  /** Starts a command's output, after whatever background children printed since the last one. */
  claim(sink: ByteSink): void {
    const bytes = this.unclaimed.bytes()
    const lost = this.unclaimed.totalBytes - bytes.length
    if (lost > 0) sink.write(Buffer.from(`[... ${lost} bytes from background processes omitted ...]\n`))
    if (bytes.length > 0) sink.write(bytes)
    this.unclaimed.clear()
    this.sink = sink
  }

  /** No more of the command's output will come. */
  finish(): void {
    this.listener?.flush()
    this.scanner.end()
    this.sink = undefined
  }

  destroy(): void {
    this.pipe.destroy()
  }

  /** A child that prints without end must neither block for good nor keep DSH busy. */
  private throttle(): void {
    this.pipe.pause()
    setTimeout(() => this.pipe.resume(), THROTTLE_MS).unref()
  }

  /** On Windows, Node reads a pipe for as long as it stays full, and nothing else in DSH runs meanwhile. */
  private yieldTurn(): void {
    this.bytesThisTurn = this.msThisTurn = 0
    this.pipe.pause()
    setImmediate(() => this.pipe.resume())
  }
}

/** A socket allocates memory for every read. Left to the garbage collector, some 100 MB of it pile up in a flood. */
function free({ buffer, length }: Buffer): void {
  if (buffer instanceof ArrayBuffer && buffer.byteLength === length) buffer.transfer(0)
}
