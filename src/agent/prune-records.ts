import { setImmediate as nextTurn } from 'node:timers/promises'
import { DiagnosticLog } from '../base/diagnostic-log.ts'
import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { RecordStore } from '../base/record-store.ts'
import { messageOf } from '../base/unknown.ts'
import { Host } from '../host/host.ts'
import { goneTest } from '../host/sessions.ts'
import { originOwners, ORIGINS } from './origins.ts'

/** Well after DSH's start, which this must not slow down. */
const DELAY_MS = 10_000

/** Deletes the records of conversations that DSH's store reports gone, once after each start. */
export function pruneRecords({ get, steps }: Scope): void {
  const [store, log] = [get(RecordStore), get(DiagnosticLog)]
  let isLoaded = true

  async function prune(): Promise<void> {
    // Listed before the store is asked, so that a conversation which begins meanwhile is not among them.
    const keysByFolder = await store.keys()
    const isGone = await goneTest(get(Host))
    let count = 0
    for (const [folder, keys] of keysByFolder) {
      for (const key of keys) {
        if (!isLoaded) return
        const owners = folder === ORIGINS.folder ? originOwners(store, key) : [key]
        if (owners.length > 0 && (await Promise.all(owners.map(isGone))).every(Boolean)) {
          store.remove(folder, key)
          count++
        }
        await nextTurn()
      }
    }
    if (count > 0) log.record('record', { message: `removed ${count} records of conversations that no longer exist` })
  }

  const start = (): void =>
    void prune().catch((error: unknown) => log.record('record', { message: `not pruned: ${messageOf(error)}` }))
  steps.push(get(Machine).clock.after(DELAY_MS, start))
  steps.push(() => (isLoaded = false))
}
