import type { DisposerStack } from './disposers.ts'

/** Something that the plugin adds to DSH or to one agent. Every step pushes what undoes it. */
export interface Feature {
  /** On an agent this runs again, after an unwind, at every change until the conversation starts. */
  attach(steps: DisposerStack): void
  /** On an agent whose conversation has started, runs in place of `attach`. It may add tools but never take one away. */
  update?(steps: DisposerStack): void
  /** Runs as each turn begins, after `update`. */
  onTurn?(): void
  /** Runs after a failure has undone every feature. */
  onFailure?(): void
}
