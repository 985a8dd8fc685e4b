import type { Disposer } from '../../host/types.ts'

/** Undoes steps in reverse. One disposer that throws does not stop the others. */
export class DisposerStack {
  private readonly disposers: Disposer[] = []

  constructor(private readonly onError: (error: unknown) => void) {}

  /** Returns a function that undoes this one step early. */
  push(disposer: Disposer): Disposer {
    this.disposers.push(disposer)
    return () => {
      const index = this.disposers.indexOf(disposer)
      if (index >= 0) this.run(this.disposers.splice(index, 1))
    }
  }

  unwind(): void {
    this.run(this.disposers.splice(0).reverse())
  }

  private run(disposers: Disposer[]): void {
    for (const dispose of disposers) {
      try {
        dispose()
      } catch (error) {
        this.onError(error)
      }
    }
  }
}
