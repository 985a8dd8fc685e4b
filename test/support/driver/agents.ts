import { randomUUID } from 'node:crypto'

/** A conversation's life, step for step as DSH's web API leads it. */
export function agentOperations(ctx) {
  const handles = new Map()

  async function open(method: 'create' | 'resume', preset: string, options: object) {
    const { provider, model } = ctx.agentDefaultModel.currentSelection()
    const setup = async (agentCtx) => void (await ctx.agentPresets.mount(agentCtx, preset))
    const handle = await ctx.agents[method]({ ...options, agentOptions: { provider, model }, setup })
    handles.set(handle.agent.id, handle)
    return handle.agent.id
  }

  /** `code` and `ptc` are one preset under its 0.1 and 0.2 names. */
  async function presetId(name: string) {
    if (name !== 'code' && name !== 'ptc') return name
    const presets = await ctx.agentPresets.list()
    return presets.some(({ id }) => id === 'ptc') ? 'ptc' : 'code'
  }

  return {
    async create({ preset, cwd }) {
      const agentPreset = await presetId(preset)
      return open('create', agentPreset, { sessionId: `session-${randomUUID()}`, meta: { cwd, agentPreset } })
    },

    async resume({ id }) {
      const { meta, events } = await ctx.get('sessionPersistence').inspect(id)
      return open('resume', presetOf(meta, events), { resumeSessionId: id })
    },

    fork({ id }) {
      const { header, events } = liveAgent(ctx, id).session
      const agentPreset = presetOf(header, events)
      const meta = { cwd: header.cwd, parentSession: id, seedLength: events.length, agentPreset }
      return open('create', agentPreset, { sessionId: `session-${randomUUID()}`, seed: [...events], meta })
    },

    async dispose({ id }) {
      await handles.get(id)?.dispose()
      handles.delete(id)
    },

    async setPreset({ id, preset }) {
      const agent = liveAgent(ctx, id)
      const selected = await ctx.agentPresets.recompose(agent.ctx, await presetId(preset))
      agent.session.append('agent-preset/selected', { agentPreset: selected.id })
    },

    async showInSidebar({ id }) {
      const { cwd } = liveAgent(ctx, id).session.header
      const registry = ctx.get('workspaceRegistry')
      const workspace = (await registry.resolveByPath(cwd)) ?? (await registry.create(cwd))
      await workspace.attachSession(id)
    },

    async turn({ id, prompt }) {
      const agent = liveAgent(ctx, id)
      const start = agent.session.events.length
      agent.followup(userMessage(prompt))
      await agent.whenIdle()
      return agent.session.events.slice(start)
    },

    async command({ id, line }) {
      const execution = await ctx.get('commands').execute(liveAgent(ctx, id), line, [], new AbortController().signal)
      if (!execution) throw new Error(`DSH knows no such command: ${line}`)
      return execution.result
    },

    setMode: ({ id, mode }) => ctx.get('permissionPresets').set(liveAgent(ctx, id).session, mode),
    steer: ({ id, text }) => liveAgent(ctx, id).steer(userMessage(text)),
    cancel: ({ id }) => liveAgent(ctx, id).cancel({ kind: 'user' }),
    idle: ({ id }) => liveAgent(ctx, id).whenIdle(),
    events: ({ id }) => liveAgent(ctx, id).session.events,
  }
}

export function liveAgent(ctx, id: string) {
  const agent = ctx.agents.get(id)
  if (!agent) throw new Error(`Agent ${id} is not live; resume it first`)
  return agent
}

function presetOf(header, events): string {
  return events.findLast(({ type }) => type === 'agent-preset/selected')?.data.agentPreset ?? header.agentPreset
}

function userMessage(text: string) {
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'user' } }
}
