import type { Disposer } from '../base/disposers.ts'
import { messageOf } from '../base/unknown.ts'
import { PACKAGE_NAME } from '../shared/names.ts'
import { createAgentListeners } from './agent-listeners.ts'
import { PageLanguage } from './page-language.ts'
import type { Agent, HostContext, HostEvents, HostServices, ProcessHandle, Subprocess } from './types.ts'

/** What the swap cannot do without: a service, and the methods we call on it. */
const REQUIRED_SEAMS = {
  tools: ['register', 'restrict', 'get'],
  systemPrompt: ['section'],
  subprocess: ['spawn'],
  shell: ['resolve'],
} as const

/** The running DSH. Services come and go, so each is looked up when it is needed. `ctx`, `byAgent`, `find` and `require` are for this folder alone. */
export class Host {
  readonly language = new PageLanguage()
  readonly byAgent = createAgentListeners(this)

  /** Each reading of `ctx.get` makes cordis capture a stack trace. */
  private readonly lookUp: HostContext['get']

  constructor(readonly ctx: HostContext) {
    this.lookUp = ctx.get.bind(ctx)
  }

  find<Name extends keyof HostServices>(name: Name): HostServices[Name] | undefined {
    return this.lookUp(name) as HostServices[Name] | undefined
  }

  require<Name extends keyof HostServices>(name: Name): HostServices[Name] {
    const service = this.find(name)
    if (!service) throw new Error(`DSH's "${name}" service is not available`)
    return service
  }

  /** From 0.1.7 on, jobs name their owner by id and read output from sources. */
  get hasModernJobs(): boolean {
    return typeof this.find('jobs')?.remove === 'function'
  }

  /** Whether a call that asks for no wider a mode just runs. It has no probe of its own. */
  get allowsNeedlessEscalation(): boolean {
    return this.hasModernJobs
  }

  get agents(): Agent[] {
    return this.find('agents')?.list() ?? []
  }

  get workspaces(): string[] {
    return this.agents.flatMap(({ session }) => session.header.cwd ?? [])
  }

  spawn(spec: Parameters<Subprocess['spawn']>[0]): ProcessHandle {
    return this.require('subprocess').spawn(spec)
  }

  /** cordis withdraws the service when the plugin unloads. */
  provide(name: string, service: object): void {
    this.ctx.provide(name, service)
  }

  /** Another plugin's listener cannot throw into ours. */
  emit(event: string): void {
    try {
      this.ctx.emit(event)
    } catch (error) {
      this.warn(`a listener for ${event} failed: ${messageOf(error)}`)
    }
  }

  onUnload(cleanUp: () => unknown): void {
    this.ctx.effect(() => cleanUp)
  }

  missingSeams(): string[] {
    return Object.entries(REQUIRED_SEAMS).flatMap(([name, methods]) => {
      const service = this.lookUp(name) as Record<string, unknown> | undefined
      if (!service) return [name]
      return methods.filter((method) => typeof service[method] !== 'function').map((method) => `${name}.${method}`)
    })
  }

  /** The listener can neither throw into DSH nor return a value, which would stop a serial dispatch. */
  on<Event extends keyof HostEvents>(
    event: Event,
    listener: (...args: HostEvents[Event]) => void,
    owner = this.ctx,
  ): Disposer {
    const stop = owner.on(event, (...args) => this.tell(event, [listener], ...(args as unknown as HostEvents[Event])))
    return () => void stop()
  }

  /** One that throws does not keep the event from the others. */
  tell<Args extends unknown[]>(event: string, listeners: ((...args: Args) => void)[], ...args: Args): void {
    for (const listener of listeners) {
      try {
        listener(...args)
      } catch (error) {
        this.warn(`a listener for ${event} failed: ${String(error)}`)
      }
    }
  }

  /** Runs `setUp` each time these optional services are all there. A throw would stop DSH 0.1, so it is only logged. */
  whenAvailable(names: string[], setUp: (ctx: HostContext) => Disposer): void {
    this.ctx.inject(names, (ctx) => {
      try {
        ctx.effect(() => setUp(ctx))
      } catch (error) {
        this.warn(`could not use ${names.join(', ')}: ${String(error)}`)
      }
    })
  }

  warn(message: string): void {
    // Upstream cordis throws on reading a service that is not there.
    if ('logger' in this.ctx) this.ctx.logger?.warn('%s: %s', PACKAGE_NAME, message)
  }
}
