export type Disposer = () => void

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

/** A group of steps that can be taken, and taken back, while the scope stays open. */
export class Toggle {
  private undoers: Disposer[] = []

  get isOn(): boolean {
    return this.undoers.length > 0
  }

  turnOn(steps: DisposerStack, ...takeSteps: (() => Disposer)[]): void {
    if (this.isOn) return
    this.undoers.push(steps.push(() => (this.undoers = [])))
    for (const takeStep of takeSteps) this.undoers.push(steps.push(takeStep()))
  }

  turnOff(): void {
    for (const undo of this.undoers.toReversed()) undo()
  }
}
