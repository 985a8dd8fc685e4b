import { randomUUID } from 'node:crypto'
import type { ModelRequest, Step, ToolCall } from './script.ts'
import type { IssuedCall } from './wire.ts'

export const CLOSING_WORDS = 'Done.'

/** One script, and what the model saw while playing it. After its last step the model ends the turn. */
export class Playback {
  readonly requests: ModelRequest[] = []
  /** What a step threw, such as a failed expectation. */
  failure: unknown
  isOver = false
  readonly #steps: Step[]
  readonly #calls: IssuedCall[] = []

  constructor(steps: Step[]) {
    this.#steps = [...steps]
  }

  /** The script's tool calls in order, with the text that came back. A result never sent to the model is left out. */
  get results(): (ToolCall & { text: string })[] {
    const seen = new Map(this.requests.flatMap(({ messages }) => messages.map(({ callId, text }) => [callId, text])))
    return this.#calls
      .filter(({ id }) => seen.has(id))
      .map(({ id, name, args }) => ({ name, args, text: seen.get(id) }))
  }

  async answer(request: ModelRequest): Promise<string | IssuedCall[]> {
    this.requests.push(request)
    const reply = await this.#nextReply(request)
    if (typeof reply === 'string') {
      this.isOver = this.#steps.length === 0
      return reply
    }
    const calls = [reply].flat().map((call) => ({ ...call, id: `call_${randomUUID()}` }))
    this.#calls.push(...calls)
    return calls
  }

  async #nextReply(request: ModelRequest) {
    const step = this.#steps.shift() ?? CLOSING_WORDS
    try {
      return typeof step === 'function' ? await step(request) : step
    } catch (error) {
      this.failure ??= error
      return CLOSING_WORDS
    }
  }
}
