import { assertSupportedSchema } from './json.ts'
import type { Kernel } from './kernel.ts'
import { createLayers, presetOf, SCOPE } from './layers.ts'

export type Tools = ReturnType<typeof createTools>
export interface ToolFilter {
  allow?: string[]
  deny?: string[]
}

export function createTools(kernel: Kernel) {
  const changed = () => kernel.notify(undefined, 'tools/change')
  const definitions = createLayers<any>('tool', changed)
  const filters = createLayers<ToolFilter>('filter', changed)
  const guards = createLayers<(exec: any) => any>('guard')

  const isOwn = (entry: { scope?: object }, agent?: object) => agent !== undefined && entry.scope === agent

  /** Registrations by name. An agent's own tools escape every filter. */
  function visible(agent?: object) {
    const admitted = (name: string) =>
      filters.seenBy(agent).every(({ value }) => (value.allow?.includes(name) ?? true) && !value.deny?.includes(name))
    const entries = definitions.seenBy(agent).filter((entry) => isOwn(entry, agent) || admitted(entry.value.name))
    return new Map(entries.map((entry) => [entry.value.name as string, entry]))
  }

  function restrict(ctx: any, filter: ToolFilter) {
    const agent = ctx[SCOPE]
    if (!agent) throw new Error('tools.restrict() requires a scoped context')
    if (!filter.allow && !filter.deny) throw new Error('tools.restrict({}) is a no-op')
    const inherited = definitions.seenBy(agent).filter((entry) => !isOwn(entry, agent))
    for (const name of [...(filter.allow ?? []), ...(filter.deny ?? [])]) {
      if (!inherited.some((entry) => entry.name === name)) {
        throw new Error(`tools.restrict() names unknown global tool "${name}"`)
      }
    }
    return filters.addFrom(ctx, structuredClone(filter))
  }

  const registered = (name: string, agent?: object) => visible(agent).get(name)?.value
  const rootEntry = (name: string, agent?: object) =>
    agent && presetOf.get(agent)?.id === 'ptc' ? (name === 'run_code' ? { name } : undefined) : registered(name, agent)
  const schemas = (agent?: object) =>
    [...visible(agent).values()].map(({ value: { name, description, parameters } }) =>
      structuredClone({ name, description, parameters }),
    )

  const service = {
    register(this: any, definition: any) {
      if (definition.name === 'run_code') throw new Error('tool name "run_code" is reserved')
      assertSupportedSchema(definition.output.schema, 'output.schema')
      // Stricter than DSH, which leaves unsupported parameters for the model's API or the PTC SDK to trip on.
      assertSupportedSchema(definition.parameters, 'parameters')
      return definitions.addFrom(this.ctx, definition, definition.name)
    },
    restrict(this: any, filter: ToolFilter) {
      return restrict(this.ctx, filter)
    },
    guard(this: any, guard: (exec: any) => any) {
      return guards.addFrom(this.ctx, guard)
    },
    ...(kernel.options.rootRegistries ? { get: rootEntry, registered, visible } : { get: registered, schemas }),
  }

  function snapshot(agent: object) {
    const layerOf = (scope?: object) => (scope === agent ? 'agent' : scope ? 'preset' : 'global')
    return {
      preset: presetOf.get(agent)?.id,
      tools: Object.fromEntries([...visible(agent)].map(([name, { scope }]) => [name, layerOf(scope)])),
      filters: filters.seenBy(agent).map(({ value }) => value),
      guards: guards.seenBy(agent).length,
    }
  }

  return { service, definitions, guards, visible, schemas, restrict, snapshot }
}
