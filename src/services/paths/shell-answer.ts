import type { ProbeAnswer } from '../health/shell-probe.ts'
import type { Clock } from '../system/clock.ts'

const RETRY_AFTER_MS = 30_000

/** What a shell says about its own paths. It is asked at first need, and again only if it failed. */
export class ShellAnswer {
  private answer: Promise<ProbeAnswer> | undefined
  private retryAt = Infinity

  constructor(
    private readonly ask: () => Promise<ProbeAnswer>,
    private readonly clock: Clock,
  ) {}

  async lines(): Promise<string[] | undefined> {
    const answer = await this.get()
    return answer.ok ? answer.lines : undefined
  }

  /** For what cannot be guessed. */
  async require(): Promise<string[]> {
    const answer = await this.get()
    if (!answer.ok) throw new Error(answer.reason.en)
    return answer.lines
  }

  private get(): Promise<ProbeAnswer> {
    if (this.answer && this.clock.now() < this.retryAt) return this.answer
    this.retryAt = Infinity
    this.answer = this.ask().then((answer) => {
      if (!answer.ok) this.retryAt = this.clock.now() + RETRY_AFTER_MS
      return answer
    })
    return this.answer
  }
}
