import type { Disposer } from './disposers.ts'

/** One typed event. */
export class Signal<Args extends unknown[] = []> {
  private readonly listeners = new Set<(...args: Args) => void>()

  subscribe(listener: (...args: Args) => void): Disposer {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  emit(...args: Args): void {
    // A copy, because a listener may subscribe again.
    for (const listener of Array.from(this.listeners)) listener(...args)
  }
}
