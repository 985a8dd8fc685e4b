// A DSH in small, for a second copy of the plugin. Processes and the sandbox are the real ones. Conversations and their
// job list are not: real ones would be stored, run the user's hooks, and wake a model when a job ends.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { JobOutcome } from '../../host/jobs.ts'
import type {
  Agent,
  HostContext,
  HostServices,
  PreDecision,
  ToolCall,
  ToolDefinition,
  ToolResult,
} from '../../host/types.ts'

/** What the scratch DSH borrows. Without `sandbox`, nothing can be confined. */
export type Lent = Pick<HostServices, 'subprocess' | 'shell'> & Partial<Pick<HostServices, 'sandbox'>>

export interface ScratchAgent {
  isMinimal: boolean
  /** As a model's call goes: the listeners, the tool, and its rendering. Throws where the model would see an error. */
  call<Value>(tool: string, args: object, signal: AbortSignal): Promise<Value>
  killJob(id: string): Promise<void>
}

interface Job {
  id: string
  status: string
  detail?: string
  work: { cancel(): void; done: Promise<JobOutcome>; readOutput(): string }
  ended: Promise<unknown>
}

type Listener = (...args: unknown[]) => unknown

const FULL_PARAMETERS = ['command', 'description', 'timeoutMs', 'workdir', 'run_in_background', 'sandbox_permissions']
const nothing = (): void => {}

export class ScratchDsh {
  readonly context: HostContext
  private readonly listeners = new Map<string, Set<Listener>>()
  private readonly cleanUps: (() => unknown)[] = []
  private readonly agents = new Map<Agent, { mode: string; tools: Map<string, ToolDefinition> }>()
  private readonly jobs = new Map<string, Job>()

  constructor(
    lent: Lent,
    private readonly workspace: string,
    private readonly hostShell: string,
    defaultMode: string,
  ) {
    const modeOf = (session: unknown): string =>
      [...this.agents].find(([agent]) => agent.session === session)?.[1].mode ?? defaultMode
    this.context = this.newContext({
      ...lent,
      shell: { sandboxMode: defaultMode, resolve: lent.shell.resolve.bind(lent.shell) },
      sandboxPolicy: {
        resolve: ({ session }: { session?: unknown }) => ({ mode: modeOf(session), workspaceRoot: workspace }),
      },
      // The user has asked for the self-test, and only its fixed commands come here.
      approval: { request: async () => 'allowed-once' },
      agents: { list: () => [...this.agents.keys()] },
      tools: toolRegistry(new Map()),
      systemPrompt: { section: () => nothing, context: () => nothing },
      jobs: this.jobRegistry(),
    })
  }

  /** `isMinimal` gives it the shell tool of DSH's minimal preset, which is persistent. */
  openAgent(mode: string, isMinimal = false): ScratchAgent {
    const id = `self-test-${randomUUID()}`
    const tools = new Map<string, ToolDefinition>()
    const inherited = [
      standIn(this.hostShell, isMinimal ? ['command'] : FULL_PARAMETERS, async () => {
        throw new Error('the plugin did not offer this shell')
      }),
      standIn('job_output', ['job_id'], async (args) => {
        const { work, status, detail } = this.job((args as { job_id: string }).job_id)
        return { text: work.readOutput(), job: { status, detail } }
      }),
    ]
    const registry = toolRegistry(tools, inherited)
    const session = {
      id,
      header: { version: 0, cwd: this.workspace },
      events: [],
      requestHeader: nothing,
      append: nothing,
    }
    const agent: Agent = { id, session, ctx: this.newContext({ tools: registry }, this.context) }
    this.agents.set(agent, { mode, tools })
    this.context.emit('agent/created', { agent })
    this.context.emit('session/event', session, { type: 'turn/start', time: Date.now() })
    return {
      isMinimal,
      call: (name, args, signal) =>
        this.call(registry.get(name), { callId: randomUUID(), name, arguments: args, agent, signal }),
      killJob: (jobId) => this.kill(this.job(jobId)),
    }
  }

  /** Ends every job and agent, and unloads the plugin. */
  async close(): Promise<void> {
    await Promise.all([...this.jobs.values()].map((job) => this.kill(job)))
    for (const agent of this.agents.keys()) this.context.emit('agent/disposed', { agent })
    await Promise.allSettled(
      this.cleanUps
        .splice(0)
        .toReversed()
        .map(async (cleanUp) => cleanUp()),
    )
  }

  private async call<Value>(tool: ToolDefinition | undefined, call: ToolCall): Promise<Value> {
    if (!tool) throw new Error(`the plugin did not offer the ${call.name} tool`)
    const decision = await this.through<PreDecision>('tools/pre-execute', call, async () => ({ kind: 'allow' }))
    if (decision.kind === 'deny') throw new Error(decision.reason)
    let failure: unknown
    const result = await this.through<ToolResult>('tools/execute', call, async () => {
      try {
        const value = await tool.execute(call.arguments, call)
        return { isError: false, value, content: tool.output.render(call.arguments, value) }
      } catch (error) {
        // As in DSH, listeners get a result. One that got none would go on to record the call after the clean-up.
        failure = error
        return { isError: true, content: [] }
      }
    })
    this.context.emit('tools/result', call, result)
    if (result.isError) throw failure
    return result.value as Value
  }

  private through<Result>(stage: string, call: ToolCall, innermost: () => Promise<Result>): Promise<Result> {
    return [...(this.listeners.get(stage) ?? [])].reduce<typeof innermost>(
      (next, listener) => () => listener(call, next) as Promise<Result>,
      innermost,
    )()
  }

  private newContext(services: Record<string, unknown>, parent?: HostContext): HostContext {
    return {
      get: (name) => services[name] ?? parent?.get(name),
      on: (event, listener) => {
        const listeners = this.listeners.get(event) ?? new Set()
        this.listeners.set(event, listeners.add(listener as Listener))
        return () => listeners.delete(listener as Listener)
      },
      emit: (event, ...args) => Array.from(this.listeners.get(event) ?? []).forEach((listener) => listener(...args)),
      effect: (setUp) => {
        const cleanUp = setUp()
        this.cleanUps.push(cleanUp)
        return cleanUp
      },
      // It has none of the optional services, and nobody to provide for.
      inject: nothing,
      provide: nothing,
    }
  }

  /** In the shape of DSH 0.1's. */
  private jobRegistry(): HostServices['jobs'] {
    return {
      start: (spec) => {
        const work = (spec as { run(): Job['work'] }).run()
        const ended = work.done.then((outcome) => Object.assign(job, outcome))
        const job: Job = { id: `job-${this.jobs.size + 1}`, status: 'running', work, ended }
        this.jobs.set(job.id, job)
        return job.id
      },
      list: () => [...this.jobs.values()],
      read: (id) => this.job(id).work.readOutput(),
      wait: async (id, _timeoutMs, _caller, signal) =>
        signal.aborted || Promise.race([this.job(id).ended, once(signal, 'abort')]),
    }
  }

  private job(id: string): Job {
    const job = this.jobs.get(id)
    if (!job) throw new Error(`there is no job ${id}`)
    return job
  }

  /** A job that will not end must fail its check, and not hang the self-test. */
  private async kill({ work, ended }: Job): Promise<void> {
    work.cancel()
    await Promise.race([ended, once(AbortSignal.timeout(10_000), 'abort')])
  }
}

function toolRegistry(own: Map<string, ToolDefinition>, inherited: ToolDefinition[] = []): HostServices['tools'] {
  return {
    get: (name) => own.get(name) ?? inherited.find((tool) => tool.name === name),
    schemas: () => [...inherited, ...own.values()],
    restrict: () => nothing,
    register(tool) {
      own.set(tool.name, tool)
      return () => void own.delete(tool.name)
    },
  }
}

function standIn(name: string, parameters: string[], execute: ToolDefinition['execute']): ToolDefinition {
  const properties = Object.fromEntries(parameters.map((parameter) => [parameter, {}]))
  return { name, description: '', parameters: { properties }, output: { schema: {}, render: () => [] }, execute }
}
