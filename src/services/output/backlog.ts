const MAX_CHUNKS = 256

/** The last `limit` bytes of a stream. */
export class Backlog {
  private chunks: Buffer[] = []
  private keptBytes = 0
  /** All that was written since the last `clear`, kept or not. */
  totalBytes = 0

  constructor(private readonly limit: number) {}

  write(chunk: Buffer): void {
    this.totalBytes += chunk.length
    if (chunk.length >= this.limit) return this.keepOnly(chunk)
    this.chunks.push(chunk)
    this.keptBytes += chunk.length
    if (this.keptBytes > 2 * this.limit || this.chunks.length > MAX_CHUNKS) this.keepOnly(this.bytes())
  }

  bytes(): Buffer {
    return Buffer.concat(this.chunks).subarray(-this.limit)
  }

  clear(): void {
    this.chunks = []
    this.keptBytes = this.totalBytes = 0
  }

  private keepOnly(chunk: Buffer): void {
    this.chunks = [chunk]
    this.keptBytes = chunk.length
  }
}
