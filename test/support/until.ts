import { setTimeout } from 'node:timers/promises'

const POLL_MS = 25

/** Polls until `probe` returns something truthy, and returns that. */
export async function until<T>(what: string, probe: () => T | Promise<T>, timeoutMs = 60_000): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs
  for (;;) {
    const found = await probe()
    if (found) return found
    if (Date.now() > deadline) throw new Error(`Gave up after ${timeoutMs} ms of waiting for ${what}`)
    await setTimeout(POLL_MS)
  }
}
