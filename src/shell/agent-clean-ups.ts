import type { Disposer } from '../base/disposers.ts'
import { inject, perAgent } from '../base/injection.ts'
import { HostAgent } from '../host/agent.ts'

/** Processes and files that last as long as the agent does, even if the plugin is unloaded first. */
@perAgent
export class AgentCleanUps {
  private readonly cleanUps = new Set<() => unknown>()
  private isWatching = false
  private hasEnded = false

  constructor(@inject(HostAgent) private readonly agent: HostAgent) {}

  /** Returns a function that takes the clean-up off the list without running it. */
  add(cleanUp: () => unknown): Disposer {
    this.watchForEnd()
    if (this.hasEnded) queueMicrotask(cleanUp)
    else this.cleanUps.add(cleanUp)
    return () => void this.cleanUps.delete(cleanUp)
  }

  private watchForEnd(): void {
    if (this.isWatching) return
    this.isWatching = true
    try {
      this.agent.onEnd(async () => {
        this.hasEnded = true
        await Promise.allSettled(Array.from(this.cleanUps, async (cleanUp) => cleanUp()))
      })
    } catch {
      // An agent that has ended takes no more effects.
      this.hasEnded = true
    }
  }
}
