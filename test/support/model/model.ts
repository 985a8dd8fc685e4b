import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { chatCompletions } from './chat-completions.ts'
import { messagesFormat } from './messages.ts'
import { CLOSING_WORDS, Playback } from './playback.ts'
import type { ModelRequest, Step } from './script.ts'

const FORMATS = { '/chat/completions': chatCompletions, '/v1/messages': messagesFormat }

/** A stand-in for the model on loopback. It plays scripts, and records what DSH sends it. */
export class Model {
  /** Every request so far, except those for a conversation's title. */
  readonly requests: ModelRequest[] = []
  readonly #playing = new Map<string, Playback>()
  readonly #waiting = new Map<string, Playback>()
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch((error) => response.writeHead(400).end(String(error)))
  })

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  async listen(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
  }

  close(): void {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  /** Answers the next requests of one conversation. */
  script(sessionId: string, steps: Step[]): Playback {
    const playback = new Playback(steps)
    this.#playing.set(sessionId, playback)
    return playback
  }

  /** Answers the first conversation that is sent `prompt`: a subagent, or one started in the browser. */
  when(prompt: string, steps: Step[]): Playback {
    const playback = new Playback(steps)
    this.#waiting.set(prompt, playback)
    return playback
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const format = FORMATS[new URL(incoming.url, this.url).pathname]
    if (!format) return void response.writeHead(404).end()
    const content = format.read(await json(incoming))
    const sessionId = String(incoming.headers['x-deepseek-harness-session-id'])
    const answer = await this.#answer({ ...content, sessionId, toolNames: content.tools.map(({ name }) => name) })
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(`${format.write(answer).join('\n\n')}\n\n`)
  }

  async #answer(request: ModelRequest) {
    if (request.tools.length === 0 && /\btitle\b/.test(request.system)) return 'Scripted conversation'
    this.requests.push(request)
    this.#claimWaitingScript(request)
    const playback = this.#playing.get(request.sessionId)
    return playback && !playback.isOver ? playback.answer(request) : CLOSING_WORDS
  }

  #claimWaitingScript({ sessionId, messages }: ModelRequest): void {
    const unanswered = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    for (const [prompt, playback] of this.#waiting) {
      if (!unanswered.some(({ role, text }) => role === 'user' && text.includes(prompt))) continue
      this.#waiting.delete(prompt)
      this.#playing.set(sessionId, playback)
      return
    }
  }
}
