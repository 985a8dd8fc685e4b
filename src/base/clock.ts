export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number
  /** Returns a function that cancels the timer. */
  after(delayMs: number, callback: () => void): () => void
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(delayMs, callback) {
    const timer = setTimeout(callback, delayMs).unref()
    return () => clearTimeout(timer)
  },
}
