import type { Disposer } from '../base/disposers.ts'
import type { Host } from './host.ts'
import type { SessionEvent, ToolCall, ToolResult, ToolStages } from './types.ts'

export type Interceptor<Result> = (call: ToolCall, next: () => Promise<Result>) => Promise<Result>

/** One listener in DSH that serves every agent. With one each, a call would pass through those of all other agents. */
class SharedListener<Listener> {
  private readonly lists = new Map<unknown, Listener[]>()
  private stop: Disposer | undefined

  constructor(private readonly listen: (listenersOf: (owner: unknown) => Listener[]) => Disposer) {}

  /** Listens anew each time, so that a prepended listener is again ahead of those that came meanwhile. */
  add(owner: unknown, listener: Listener): Disposer {
    const stop = this.listen((other) => this.listenersOf(other))
    this.stop?.()
    this.stop = stop
    this.lists.set(owner, [...this.listenersOf(owner), listener])
    return () => this.remove(owner, listener)
  }

  private listenersOf(owner: unknown): Listener[] {
    return this.lists.get(owner) ?? []
  }

  private remove(owner: unknown, listener: Listener): void {
    const rest = this.listenersOf(owner).filter((other) => other !== listener)
    if (rest.length > 0) this.lists.set(owner, rest)
    else this.lists.delete(owner)
    if (this.lists.size > 0) return
    this.stop?.()
    this.stop = undefined
  }
}

export interface AgentListeners {
  /** By agent. The one added last stands first. */
  stages: { [Stage in keyof ToolStages]: SharedListener<Interceptor<ToolStages[Stage]>> }
  /** By agent. */
  results: SharedListener<(call: ToolCall, result: ToolResult) => void>
  /** By session id. */
  events: SharedListener<(event: SessionEvent) => void>
}

export function createAgentListeners(host: Host): AgentListeners {
  return {
    stages: {
      'tools/pre-execute': inStage(host, 'tools/pre-execute'),
      'tools/execute': inStage(host, 'tools/execute'),
    },
    results: new SharedListener((listenersOf) =>
      host.on('tools/result', (call, result) => host.tell('tools/result', listenersOf(call.agent), call, result)),
    ),
    events: new SharedListener((listenersOf) =>
      host.on('session/event', ({ id }, event) => host.tell('session/event', listenersOf(id), event)),
    ),
  }
}

function inStage<Result>(host: Host, stage: keyof ToolStages): SharedListener<Interceptor<Result>> {
  return new SharedListener((listenersOf) => {
    const intercept: Interceptor<Result> = (call, next) =>
      listenersOf(call.agent).reduce<typeof next>((inner, listener) => () => listener(call, inner), next)()
    const stop = host.ctx.on(stage, intercept, { prepend: true })
    return () => void stop()
  })
}
