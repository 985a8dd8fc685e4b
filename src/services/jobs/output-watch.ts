import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import type { Clock } from '../../base/clock.ts'
import type { Disposer } from '../../base/disposers.ts'
import { messageOf } from '../../base/unknown.ts'
import { CHANNELS } from '../../host/jobs.ts'
import type { CommandOutput, Streams } from '../../shell/output/command-output.ts'

/** How far back a match may begin, in text that has been searched before. */
const CONTEXT_LENGTH = 8 * 1024
const MAX_UNSEARCHED_LENGTH = 8 * 1024 * 1024
const SEARCH_LIMIT_MS = 10_000
const LAST_SEARCH_MS = 1000
/** Time for the rest of the line, for the other stream, and for a command that ends right after its match. */
const AFTER_MATCH_MS = 10

const SEARCHER = `
  const { parentPort, workerData: pattern } = require('node:worker_threads')
  parentPort.on('message', (pieces) =>
    parentPort.postMessage(pieces.some(({ text, from }) => ((pattern.lastIndex = from), pattern.test(text)))))`

/** One stream's text, as far as a search still needs it. */
class Haystack {
  private text = ''
  private unfinished = ''
  /** 1 once the start is cut off. That character only keeps `^` and `\b` from matching at the cut. */
  private from = 0
  private isNew = false

  /** Returns false if text had to go unsearched. */
  add(text: string, unfinished: string): boolean {
    this.isNew ||= text !== '' || unfinished !== this.unfinished
    this.text += text
    this.unfinished = unfinished
    if (this.text.length <= MAX_UNSEARCHED_LENGTH) return true
    this.keepLast(MAX_UNSEARCHED_LENGTH / 2)
    return false
  }

  take(): { text: string; from: number }[] {
    const pieces = this.isNew ? [{ text: this.text + this.unfinished, from: this.from }] : []
    this.isNew = false
    this.keepLast(CONTEXT_LENGTH)
    return pieces
  }

  private keepLast(length: number): void {
    if (this.text.length > length) [this.text, this.from] = [this.text.slice(-length), 1]
  }
}

/** Looks for `wait_for` in a command's output, and takes none of it. The pattern runs in a thread, where it cannot stall DSH. */
export class OutputWatch {
  hasMatched = false
  private readonly problems = new Set<string>()
  private readonly haystacks = { stdout: new Haystack(), stderr: new Haystack() }
  private readonly worker: Worker
  private readonly disposers: Disposer[] = []
  private readonly closing = new AbortController()
  private lastSearch = Promise.resolve()
  private nextSearch: Promise<void> | undefined

  /** `onEnd` is called after a match, or when the pattern has been given up. */
  constructor(
    pattern: RegExp,
    private readonly clock: Clock,
    private readonly onEnd: () => void,
  ) {
    this.worker = new Worker(SEARCHER, { eval: true, workerData: pattern, execArgv: [], env: {} })
    this.worker.on('error', (error) => this.giveUp(messageOf(error))).unref()
  }

  /** For the model. */
  get notes(): string[] {
    return this.hasMatched ? ['the output matched wait_for'] : ['nothing matched wait_for', ...this.problems]
  }

  /** For output that is all there. */
  add(text: string): void {
    this.haystacks.stdout.add(text, '')
  }

  follow(output: CommandOutput, earlier?: Streams<string>): void {
    if (!earlier) output.release()
    for (const channel of CHANNELS) {
      const haystack = this.haystacks[channel]
      let counts = earlier !== undefined
      haystack.add(earlier?.[channel] ?? '', '')
      const stop = output[channel].follow((text, unfinished) => {
        if (!counts) return
        if (!haystack.add(text, unfinished)) this.problems.add('some output came too fast to be searched')
        void this.search()
      })
      counts = true
      this.disposers.push(stop)
    }
  }

  /** Resolves when all that has been printed so far has been searched. Never rejects. */
  private search(): Promise<void> {
    return (this.nextSearch ??= this.lastSearch = this.lastSearch.then(() => this.searchNewText()))
  }

  /** Searches what is left, for a moment at most. */
  async finish(): Promise<{ matched: boolean; notes: string[] }> {
    const cancelLimit = this.clock.after(LAST_SEARCH_MS, () => this.close())
    await this.search()
    cancelLimit()
    this.close()
    return { matched: this.hasMatched, notes: this.notes }
  }

  close(): void {
    this.closing.abort()
    for (const dispose of this.disposers.splice(0)) dispose()
    void this.worker.terminate()
  }

  private async searchNewText(): Promise<void> {
    this.nextSearch = undefined
    const { signal } = this.closing
    const pieces = CHANNELS.flatMap((channel) => this.haystacks[channel].take())
    if (pieces.length === 0 || signal.aborted) return
    const cancelLimit = this.clock.after(SEARCH_LIMIT_MS, () => this.giveUp('it is too slow; write a simpler one'))
    // oxlint-disable-next-line unicorn/require-post-message-target-origin
    this.worker.postMessage(pieces)
    const [isFound] = await once(this.worker, 'message', { signal }).catch(() => [false])
    cancelLimit()
    if (!isFound) return
    this.hasMatched = true
    this.close()
    this.disposers.push(this.clock.after(AFTER_MATCH_MS, this.onEnd))
  }

  private giveUp(why: string): void {
    this.problems.add(`the pattern was given up: ${why}`)
    this.close()
    this.onEnd()
  }
}
