import { liveAgent } from './agents.ts'

const FIBER_ACTIVE = 2

/** Operations on DSH as a whole. */
export function hostOperations(ctx) {
  const entryOf = (row: string) => [...ctx.loader.entries()].find(({ options }) => options.id === row)

  return {
    evaluate({ source, arg, id }) {
      // vitest rewrites `import()` in a test's functions to this name.
      const compile = new Function('__vite_ssr_dynamic_import__', `return (${source})`)
      const run = compile((specifier: string) => ctx.loader.import(specifier))
      return id === undefined ? run(ctx, arg) : run(ctx, liveAgent(ctx, id), arg)
    },

    async updateSettings({ namespace, values }) {
      await ctx.get('settings').update(namespace, values)
    },

    async isRowActive({ row }) {
      await ctx.loader.await()
      return entryOf(row)?.fiber?.state === FIBER_ACTIVE
    },

    async setRowDisabled({ row, disabled }) {
      const entry = entryOf(row)
      if (!entry) throw new Error(`DSH has no row with the id ${row}`)
      await entry.update({ disabled })
      await ctx.loader.await()
    },
  }
}
