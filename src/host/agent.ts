import type { Disposer } from '../base/disposers.ts'
import { ROW_ID } from '../shared/names.ts'
import type { Interceptor } from './agent-listeners.ts'
import type { Host } from './host.ts'
import { appendNotice, takesNotices, type Notice } from './notice.ts'
import type {
  Agent,
  SessionEvent,
  SystemPrompt,
  ToolCall,
  ToolDefinition,
  ToolResult,
  Tools,
  ToolSchema,
  ToolStages,
} from './types.ts'

/** DSH 0.1 has no `getSectionOrder`, and puts both shells' sections here. */
const LEGACY_SHELL_SECTION_ORDER = 105

/** One agent, and what we may add to it. Whatever is added outlives the plugin until its disposer is called. `raw` is for this folder alone. */
export class HostAgent {
  constructor(
    readonly host: Host,
    readonly raw: Agent,
  ) {}

  get id(): string {
    return this.raw.id
  }

  get isSubagent(): boolean {
    return this.raw.session.header.origin === 'subagent'
  }

  get parentId(): string | undefined {
    return this.raw.session.header.parentSession
  }

  get workspace(): string | undefined {
    return this.raw.session.header.cwd
  }

  get hasHistory(): boolean {
    return this.raw.session.requestHeader() !== undefined
  }

  /** A parent that is no longer open must have had a conversation. */
  get parentHasHistory(): boolean {
    if (this.parentId === undefined) return false
    const parent = this.host.agents.find(({ id }) => id === this.parentId)
    return !parent || parent.session.requestHeader() !== undefined
  }

  /** True for a fork on DSH 0.2, which names no parent. */
  get isSeeded(): boolean {
    return this.raw.session.header.isSeeded === true
  }

  /** A fork copies its source's events, so this time links the two where the host names no parent. */
  get firstRequestTime(): number | undefined {
    const { session } = this.raw
    // Deprecated, but nothing else reads a session's own past.
    const events = session.snapshotEvents?.() ?? session.events
    if (!events) throw new Error("this DSH lacks session.snapshotEvents, so a fork's source cannot be found")
    return events.find((event) => event.type === 'request/header')?.time
  }

  get hasUnreadSteering(): boolean {
    return this.raw.inbox?.nextStep.some((message) => message.source.kind === 'user') ?? false
  }

  /** The tool registry as this agent's scope sees it. */
  private get tools(): Tools {
    return this.raw.ctx.get('tools') as Tools
  }

  private get systemPrompt(): SystemPrompt {
    return this.raw.ctx.get('systemPrompt') as SystemPrompt
  }

  /** The methods without which this agent's tools cannot be seen. No public one finds those behind `run_code`. */
  missingSeams(): string[] {
    const { tools } = this
    const hasOnlyPrograms = !tools.schemas && tools.get('run_code', this.raw) !== undefined
    return hasOnlyPrograms
      ? (['registered', 'visible'] as const).filter((name) => !tools[name]).map((name) => `tools.${name}`)
      : []
  }

  /** A tool that the agent can call, directly or from a program. */
  visibleTool(name: string): ToolDefinition | undefined {
    return this.toolSeenBy(this.raw, name)
  }

  /** `scope` is an agent's or a preset's. Without one, the profile's own tools are meant. */
  toolSeenBy(scope: Agent | undefined, name: string): ToolDefinition | undefined {
    const { tools } = this
    return tools.registered ? tools.registered(name, scope) : tools.get(name, scope)
  }

  visibleSchemas(): ToolSchema[] {
    const { tools } = this
    if (tools.schemas) return tools.schemas(this.raw)
    return [...(tools.visible?.(this.raw).keys() ?? [])]
      .flatMap((name) => this.visibleTool(name) ?? [])
      .map(({ name, description, parameters }) => structuredClone({ name, description, parameters }))
  }

  addTool(definition: ToolDefinition): Disposer {
    return this.tools.register(definition)
  }

  addSection(section: Parameters<SystemPrompt['section']>[0]): Disposer {
    return this.systemPrompt.section(section)
  }

  addContext(context: Parameters<SystemPrompt['context']>[0]): Disposer {
    return this.systemPrompt.context(context)
  }

  hideTool(name: string): Disposer {
    return this.tools.restrict({ deny: [name] })
  }

  /** Replaces the section of that tool's name; empty text removes it. */
  setShellSection(toolName: string, text: string | (() => string)): Disposer {
    const order = this.systemPrompt.getSectionOrder?.(toolName === 'pwsh' ? 'TOOL_PWSH' : 'TOOL_BASH')
    return this.addSection({ name: `tool:${toolName}`, order: order ?? LEGACY_SHELL_SECTION_ORDER, text })
  }

  /** Stands in one stage of this agent's tool calls, ahead of the listeners that are already there. */
  intercept<Stage extends keyof ToolStages>(stage: Stage, listener: Interceptor<ToolStages[Stage]>): Disposer {
    return this.host.byAgent.stages[stage].add(this.raw, listener)
  }

  /** Denies a call for which `judge` gives a reason, before any hook sees it or the user is asked. */
  refuse(judge: (call: ToolCall) => string | undefined | Promise<string | undefined>): Disposer {
    return this.intercept('tools/pre-execute', async (call, next) => {
      const reason = await judge(call)
      return reason ? { kind: 'deny', reason } : next()
    })
  }

  onResult(listener: (call: ToolCall, result: ToolResult) => void): Disposer {
    return this.host.byAgent.results.add(this.raw, listener)
  }

  onEvent(listener: (event: SessionEvent) => void): Disposer {
    return this.host.byAgent.events.add(this.id, listener)
  }

  /** Also fires for a message that is already waiting. A wait may outlive the plugin, so the agent holds the listener. */
  onSteering(listener: () => void): Disposer {
    const check = (): void => {
      if (this.hasUnreadSteering) listener()
    }
    check()
    try {
      return this.host.on('agent/inbox/inserted', ({ agent }) => agent === this.raw && check(), this.raw.ctx)
    } catch {
      // An agent that has ended takes no listener, and no message either.
      return () => {}
    }
  }

  /** Runs when the agent ends, even if the plugin was unloaded before. */
  onEnd(cleanUp: () => unknown): void {
    this.raw.ctx.effect(() => cleanUp, ROW_ID)
  }

  async currentDirectory(signal?: AbortSignal): Promise<string> {
    return (await this.host.find('workingDirectory')?.ensure(this.raw, signal)) ?? this.workspace ?? process.cwd()
  }

  /**
   * Ends each turn with the notice that `compose` gives, if any. The model reads it too. It goes straight into the
   * conversation: one sent through the inbox stays unseen until the next turn, or costs a model call.
   */
  noticeAfterTurn(compose: () => Notice | undefined): Disposer {
    return this.onEvent(({ type }) => {
      const notice = type === 'turn/end' && takesNotices(this.raw.session) && compose()
      // Deferred, because a session refuses to grow from inside one of its own events.
      if (notice) queueMicrotask(() => this.append(notice))
    })
  }

  private append(notice: Notice): void {
    try {
      const { language } = this.host
      appendNotice(this.raw.session, { summary: language.say(notice.summary), text: language.say(notice.text) })
    } catch (error) {
      this.host.warn(`a notice was not delivered: ${String(error)}`)
    }
  }
}
