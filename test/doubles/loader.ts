import type { Kernel } from './kernel.ts'

export interface Row {
  plugin: any
  config: object
  fiber: any
}

export const ACTIVE = 2

export function createLoader(kernel: Kernel) {
  const rows = new Map<string, Row>()

  /** Mounts a plugin as the row `id` and returns its unload. Rejects if it throws or stays pending. */
  async function load(plugin: any, config: object = {}, id = 'shell-switch') {
    if (rows.has(id)) throw new Error(`row "${id}" is already loaded; give the second plugin its own id`)
    const mounted = kernel.ctx.plugin(plugin, config)
    const row = { plugin, config, fiber: mounted.ctx.fiber }
    rows.set(id, row)
    try {
      await mounted
      if (row.fiber.state !== ACTIVE) throw new Error(`row "${id}" did not become active`)
    } catch (error) {
      await unload(id, row)
      throw error
    }
    return () => unload(id, row)
  }

  async function unload(id: string, row: Row) {
    if (rows.get(id) !== row) return
    rows.delete(id)
    await row.fiber.dispose()
  }

  return { rows, load, unloadAll: () => Promise.all([...rows].map(([id, row]) => unload(id, row))) }
}
