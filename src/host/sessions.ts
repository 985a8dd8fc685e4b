// DSH's store of conversations.
import { messageOf } from '../base/unknown.ts'
import type { Host } from './host.ts'

interface SessionStore {
  /** Headers on DSH 0.1.0, and later snapshots that hold one. */
  list(): Promise<readonly { id?: string; header?: { id: string } }[]>
  /** After 0.1.0. */
  stat?(id: string): Promise<unknown>
  inspect?(id: string): Promise<unknown>
}

/**
 * Gives a test for "this conversation no longer exists". Only the store's own word on that id counts, never an error.
 * An empty store says nothing either: its folder may just be out of reach.
 */
export async function goneTest(host: Host): Promise<(id: string) => Promise<boolean>> {
  const store = host.ctx.get('sessionPersistence') as SessionStore | undefined
  const listed = new Set((await store?.list())?.map(({ id, header }) => header?.id ?? id))
  return async (id) => {
    if (!store || listed.size === 0 || listed.has(id)) return false
    const isMissing = store.stat
      ? await store.stat(id).then(
          (found) => found === undefined,
          () => false,
        )
      : await store.inspect?.(id).then(
          () => false,
          (error) => messageOf(error) === `session "${id}" not found`,
        )
    return isMissing === true && !host.agents.some((agent) => agent.id === id)
  }
}
