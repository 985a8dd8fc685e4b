/** Bytes that wait for what follows them. Their store is reused, because a buffer for every chunk piles up as garbage. */
export class HeldBytes {
  bytes: Buffer = Buffer.alloc(0)
  private store = this.bytes

  add(chunk: Buffer): void {
    const length = this.bytes.length + chunk.length
    if (length > this.store.length) this.store = Buffer.allocUnsafe(2 * length)
    chunk.copy(this.store, this.bytes.copy(this.store))
    this.bytes = this.store.subarray(0, length)
  }

  /** Lets go of the store, once no more will come. */
  free(): void {
    this.bytes = this.store = Buffer.alloc(0)
  }

  drop(length: number): void {
    this.bytes = this.bytes.subarray(length)
  }
}
