import { randomUUID } from 'node:crypto'
import type { Jobs } from './jobs.ts'
import type { Kernel, Mode } from './kernel.ts'
import { presetOf, SCOPE } from './layers.ts'
import type { PresetName, Presets } from './presets.ts'
import {
  assertLoadable,
  createSession,
  enqueue,
  lastOf,
  logOf,
  userMessage,
  type FakeSession,
  type SessionEvent,
} from './session.ts'
import type { ToolFilter, Tools } from './tools.ts'

export interface FakeAgent {
  id: string
  ctx: any
  session: FakeSession
  inbox: { nextStep: any[]; nextTurn: any[] }
  inject(message: unknown): void
}

interface Birth {
  header: any
  preset: string
  seed?: SessionEvent[]
  source?: 'startup' | 'resume'
  /** Runs before `agent/created`. */
  setup?: (agent: FakeAgent) => void
}

export function createAgents(kernel: Kernel, tools: Tools, jobs: Jobs, presets: Presets) {
  const { agents, modern } = kernel
  const fibers = new WeakMap<FakeAgent, any>()
  const presetId = (agent: FakeAgent) => presetOf.get(agent)!.id

  function createAgent(options: { id?: string; preset?: PresetName; cwd?: string; mode?: Mode } = {}) {
    const { id = randomUUID(), preset = 'standard', cwd = kernel.cwd, mode } = options
    return start({ header: { id, cwd }, preset, setup: (agent) => mode && setMode(agent, mode) })
  }

  /** Takes the parent's preset and mode but not its own tools, and can never get approval. */
  function createSubagent(parent: FakeAgent, options: { preset?: PresetName; filter?: ToolFilter } = {}) {
    const header = { id: randomUUID(), cwd: parent.session.header.cwd, parentSession: parent.id, origin: 'subagent' }
    const inherited = lastOf(parent.session, 'sandbox/mode')
    function setup(child: FakeAgent) {
      if (inherited) setMode(child, inherited.mode)
      child.session.append('approval/policy', { policy: 'never', source: 'delegation' })
      if (options.filter) tools.restrict(child.ctx, options.filter)
    }
    return start({ header, preset: options.preset ?? presetId(parent), setup })
  }

  /** A new agent over the same log. `agent` may come from another host, as after a restart. */
  async function resume(agent: FakeAgent) {
    await disposeAgent(agent)
    if (modern) assertLoadable(agent.session, logOf(agent.session))
    const header = { ...agent.session.header, ...(modern && { version: 4 }) }
    return start({
      header,
      preset: presetId(agent),
      seed: closedLog(agent).map(modern ? upgraded : (event) => event),
      source: 'resume',
    })
  }

  /** On 0.2 a fork does not name its source. */
  function fork(agent: FakeAgent) {
    const lineage = modern ? { isSeeded: true } : { parentSession: agent.id }
    const header = { id: randomUUID(), cwd: agent.session.header.cwd, ...lineage }
    return start({ header, preset: presetId(agent), seed: closedLog(agent) })
  }

  async function start({ header, preset, seed = [], source = 'startup', setup }: Birth) {
    if (agents.has(header.id)) throw new Error(`session "${header.id}" already exists`)
    const fiber = kernel.ctx.plugin({ name: 'agent', apply() {} })
    await fiber
    const fullHeader = { version: modern ? 4 : 0, createdAt: Date.now(), ...(modern && { isSeeded: false }), ...header }
    const agent: FakeAgent = {
      id: header.id,
      ctx: undefined,
      session: createSession(kernel, fullHeader, seed, () => agent),
      inbox: { nextStep: [], nextTurn: [] },
      inject(message) {
        kernel.faults.enter('agent.inject')
        enqueue(kernel, agent, 'nextStep', message)
      },
    }
    agent.ctx = fiber.ctx.extend({ [SCOPE]: agent })
    fibers.set(agent, fiber)
    presetOf.set(agent, presets.find(preset))
    setup?.(agent)
    agents.set(agent.id, agent)
    try {
      if (modern) await kernel.ctx.serial(kernel.carrier(agent), 'agent/created', { agent, source })
      else announceWithoutWaiting(agent, source)
    } catch (error) {
      await disposeAgent(agent)
      throw error
    }
    return agent
  }

  function announceWithoutWaiting(agent: FakeAgent, source: string) {
    for (const listener of kernel.listenersOf(agent, 'agent/created')) kernel.logRejection(listener({ agent }))
    kernel.notify(agent, 'agent/session-start', { agent, source })
  }

  /** The event comes last, when everything registered through `agent.ctx` is already gone. */
  async function disposeAgent(agent: FakeAgent) {
    if (agents.get(agent.id) !== agent) return
    await jobs.endAllOf(agent)
    await fibers.get(agent).dispose()
    agents.delete(agent.id)
    kernel.notify(agent, 'agent/disposed', { agent })
  }

  function selectPreset(agent: FakeAgent, name: PresetName) {
    if (lastOf(agent.session, 'turn/start')) throw new Error('This session has already started')
    const preset = presets.find(name)
    if (modern && preset === presetOf.get(agent)) return
    presetOf.set(agent, preset)
    if (modern) kernel.notify(undefined, 'tools/change')
    agent.session.append('agent-preset/selected', { agentPreset: preset.id })
    kernel.notify(undefined, 'agent-preset/selected', agent.id, preset.id)
  }

  return {
    service: { list: () => [...agents.values()], get: (id: string) => agents.get(id) },
    controls: {
      createAgent,
      createSubagent,
      resume,
      fork,
      disposeAgent,
      selectPreset,
      setMode,
      steer: (agent: FakeAgent, text = 'wait') =>
        enqueue(kernel, agent, 'nextStep', userMessage(text, { kind: 'user' })),
      queue: (agent: FakeAgent, text = 'next') =>
        enqueue(kernel, agent, 'nextTurn', userMessage(text, { kind: 'user' })),
      notices,
    },
  }
}

function setMode(agent: FakeAgent, mode: Mode) {
  agent.session.append('sandbox/mode', { mode })
}

/** Every message in the conversation's inbox history that the user did not write. */
function notices(agent: FakeAgent) {
  return logOf(agent.session)
    .flatMap((event) => (event.type === 'agent/inbox/spliced' ? event.data.inserted : []))
    .filter((message) => message.source.kind !== 'user')
    .map((message) => ({ ...message.source, text: message.content[0].text }))
}

function closedLog(agent: FakeAgent): SessionEvent[] {
  const log = logOf(agent.session)
  if (!lastOf(agent.session, 'turn/start')) return log
  return [...log, { type: 'turn/end', seq: log.length, time: Date.now(), data: {} }]
}

/** As 0.2 rewrites a plugin's message from 0.1. */
function upgraded(event: SessionEvent): SessionEvent {
  if (event.type !== 'user/message' || event.data.source.kind !== 'plugin') return event
  const { plugin, ...source } = event.data.source
  return { ...event, data: { ...event.data, source: { ...source, kind: `plugin:${plugin}` } } }
}
