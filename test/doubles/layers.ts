/** Marks a context as belonging to one agent. */
export const SCOPE = Symbol('scope')

/** Each agent's preset, which is the layer between it and the global one. */
export const presetOf = new WeakMap<object, { id: string }>()

export function reaches(agent: object | undefined, scope: object | undefined) {
  return chainOf(agent).includes(scope)
}

function chainOf(agent?: object) {
  return [...new Set([undefined, agent && presetOf.get(agent), agent])]
}

/** Registrations in global, preset and agent layers. Names are unique within a layer. */
export function createLayers<T>(kind: string, changed = () => {}) {
  const entries = new Set<{ scope?: object; name?: string; value: T }>()

  function add(scope: object | undefined, value: T, name?: string) {
    if (name !== undefined && [...entries].some((entry) => entry.scope === scope && entry.name === name)) {
      throw new Error(`${kind} "${name}" is already registered${scope ? ' in this scope' : ''}`)
    }
    const entry = { scope, name, value }
    entries.add(entry)
    changed()
    return () => {
      if (entries.delete(entry)) changed()
    }
  }

  /** Farthest layer first. */
  const seenBy = (agent?: object) =>
    chainOf(agent).flatMap((scope) => [...entries].filter((entry) => entry.scope === scope))

  return {
    add,
    seenBy,
    /** The entry lives as long as `ctx`: through `agent.ctx`, longer than the plugin that made it. */
    addFrom: (ctx: any, value: T, name?: string): (() => void) => ctx.effect(() => add(ctx[SCOPE], value, name)),
    /** The nearest entry of each name. */
    nearest: (agent?: object) => [...new Map(seenBy(agent).map(({ name, value }) => [name, value])).values()],
  }
}
