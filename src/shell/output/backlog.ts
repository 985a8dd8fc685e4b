const EMPTY = Buffer.alloc(0)

/** A copy of the last `limit` bytes of a stream. */
export class Backlog {
  /** Grows to twice the limit, and is then used again and again. */
  private store = EMPTY
  private end = 0
  /** All that was written since the last `clear`, kept or not. */
  totalBytes = 0

  constructor(private readonly limit: number) {}

  write(chunk: Buffer): void {
    this.totalBytes += chunk.length
    const added = chunk.subarray(-this.limit)
    if (this.end + added.length > this.store.length) this.makeRoom(added.length)
    this.end += added.copy(this.store, this.end)
  }

  bytes(): Buffer {
    return Buffer.from(this.last(this.limit))
  }

  /** The bytes as UTF-8, from their first whole character. */
  text(maxBytes = this.limit): string {
    const bytes = this.last(Math.min(maxBytes, this.limit))
    return bytes.toString(
      'utf8',
      Math.max(
        0,
        bytes.findIndex((byte) => (byte & 0xc0) !== 0x80),
      ),
    )
  }

  /** Frees all but the last bytes. */
  shrink(length: number): void {
    const kept = this.last(length)
    this.store = Buffer.alloc(kept.length, kept.length > 0 ? kept : 0)
    this.end = kept.length
  }

  clear(): void {
    this.store = EMPTY
    this.end = this.totalBytes = 0
  }

  private makeRoom(length: number): void {
    const kept = this.last(this.limit - length)
    const size = 2 * (kept.length + length)
    if (size > this.store.length) this.store = Buffer.alloc(size)
    this.end = kept.copy(this.store)
  }

  private last(length: number): Buffer {
    return this.store.subarray(Math.max(0, this.end - length), this.end)
  }
}
