import type { Disposer } from '../../host/types.ts'
import type { DisposerStack } from './disposers.ts'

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
