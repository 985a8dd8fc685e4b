import { randomUUID } from 'node:crypto'
import type { Model } from './model/model.ts'
import type { Playback } from './model/playback.ts'
import { bash, type Step, type ToolSchema } from './model/script.ts'

export type SandboxMode = 'read-only' | 'workspace-write' | 'danger-full-access'

/** `ask-user` leaves the request to the web UI, where it waits until someone answers or the turn is cancelled. */
export type ApprovalAnswer = 'allowed-once' | 'rejected' | 'cancelled' | 'unavailable' | 'ask-user'

export interface CallResult {
  text: string
  value?: any
  meta?: any
  error?: any
  isError: boolean
  /** Time spent inside DSH. */
  ms: number
}

export interface Turn extends Pick<Playback, 'requests' | 'results'> {
  /** What the turn added to the session log. */
  events: any[]
}

export type Send = (operation: string, input?: object) => Promise<any>

/** A conversation in DSH. The object stays usable across a restart, after `resume()`. */
export class Agent {
  readonly id: string
  readonly #sendToDsh: Send
  readonly #model: Model

  constructor(id: string, send: Send, model: Model) {
    this.id = id
    this.#sendToDsh = send
    this.#model = model
  }

  tools(): Promise<ToolSchema[]> {
    return this.#send('tools')
  }

  async toolNames(): Promise<string[]> {
    return (await this.tools()).map(({ name }) => name)
  }

  /** The system prompt as the next request would carry it, and its parts. */
  prompt(): Promise<{ text: string; sections: any[]; contexts: any[] }> {
    return this.#send('prompt')
  }

  /** Calls a tool without a model. DSH asks for approval only inside a turn, so escalations need `turn`. */
  async call(name: string, args: unknown = {}, { signal }: { signal?: AbortSignal } = {}): Promise<CallResult> {
    const key = randomUUID()
    // If DSH is gone, the call itself reports it.
    const abort = () => void this.#send('abortCall', { key }).catch(() => {})
    signal?.addEventListener('abort', abort)
    try {
      return await this.#send('call', { key, name, args, aborted: signal?.aborted })
    } finally {
      signal?.removeEventListener('abort', abort)
    }
  }

  bash(command: string, more: object = {}, options: { signal?: AbortSignal } = {}): Promise<CallResult> {
    return this.call('bash', bash(command, more).args, options)
  }

  /** Sends a user message, has the model play `steps`, and waits until the agent is idle. */
  async turn(steps: Step[] = [], prompt = 'Go on.'): Promise<Turn> {
    const playback = this.#model.script(this.id, steps)
    const events = await this.#send('turn', { prompt })
    playback.isOver = true
    if (playback.failure) throw playback.failure
    const { reason } = events.findLast(({ type }) => type === 'turn/end').data
    if (reason.kind === 'error') throw new Error(`The turn failed: ${JSON.stringify(reason)}`)
    return { requests: playback.requests, results: playback.results, events }
  }

  /** Runs a subagent to its end. To reach it while it lives, use `dsh.agent(request.sessionId)` in a step. */
  async subagent(steps: Step[] = [], toolName = 'subagent'): Promise<Omit<Turn, 'events'> & { id: string }> {
    const prompt = `Delegated task ${randomUUID()}`
    const playback = this.#model.when(prompt, steps)
    const result = await this.call(toolName, { description: 'Delegate a task', prompt, run_in_background: false })
    if (playback.failure) throw playback.failure
    if (result.isError) throw new Error(`The subagent failed: ${result.text}`)
    return { id: playback.requests[0].sessionId, requests: playback.requests, results: playback.results }
  }

  steer(text: string): Promise<void> {
    return this.#send('steer', { text })
  }

  cancel(): Promise<void> {
    return this.#send('cancel')
  }

  idle(): Promise<void> {
    return this.#send('idle')
  }

  /** Picks the permission preset of that name, as the web UI does. Full access also turns approvals off. */
  setMode(mode: SandboxMode): Promise<void> {
    return this.#send('setMode', { mode })
  }

  setPreset(preset: string): Promise<void> {
    return this.#send('setPreset', { preset })
  }

  /** The answer to every approval request from now on. An agent starts with `rejected`. */
  answerApprovals(answer: ApprovalAnswer): Promise<void> {
    return this.#send('answerApprovals', { answer })
  }

  /** What the user was asked so far. */
  approvals(): Promise<{ toolName: string; callId?: string; reason?: string }[]> {
    return this.#send('approvals')
  }

  /** Runs a slash command, such as `/shell`. */
  command(line: string): Promise<{ kind: 'success' | 'error'; text?: string }> {
    return this.#send('command', { line })
  }

  /** The whole session log. */
  events(): Promise<any[]> {
    return this.#send('events')
  }

  /** Like `Dsh.evaluate`, with DSH's own object for this agent. */
  evaluate<T>(run: (ctx: any, agent: any, arg: any) => T, arg?: unknown): Promise<Awaited<T>> {
    return this.#send('evaluate', { source: String(run), arg })
  }

  /** Lists the conversation under its workspace in the web UI. */
  showInSidebar(): Promise<void> {
    return this.#send('showInSidebar')
  }

  async fork(): Promise<Agent> {
    const fork = new Agent(await this.#send('fork'), this.#sendToDsh, this.#model)
    await fork.answerApprovals('rejected')
    return fork
  }

  /** Loads the conversation from disk again, ending the live agent first if there is one. */
  async resume(): Promise<this> {
    await this.dispose()
    await this.#send('resume')
    await this.answerApprovals('rejected')
    return this
  }

  dispose(): Promise<void> {
    return this.#send('dispose')
  }

  #send(operation: string, input: object = {}): Promise<any> {
    return this.#sendToDsh(operation, { ...input, id: this.id })
  }
}
