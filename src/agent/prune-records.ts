import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Clock } from '../base/clock.ts'
import { DiagnosticLog } from '../base/diagnostic-log.ts'
import type { DisposerStack } from '../base/disposers.ts'
import { inject, perPlugin, type Feature } from '../base/injection.ts'
import { RecordStore } from '../base/record-store.ts'
import { Tokens } from '../base/tokens.ts'
import { messageOf } from '../base/unknown.ts'
import { Host } from '../host/host.ts'
import { goneTest } from '../host/sessions.ts'
import { originOwners, ORIGINS } from './origins.ts'

/** Well after DSH's start, which this must not slow down. */
const DELAY_MS = 10_000

/** Deletes the records of conversations that DSH's store reports gone, once after each start. */
@perPlugin
export class RecordPruning implements Feature {
  private isLoaded = true

  constructor(
    @inject(Host) private readonly host: Host,
    @inject(RecordStore) private readonly store: RecordStore,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  attach(steps: DisposerStack): void {
    const report = (error: unknown): void => this.log.record('record', { message: `not pruned: ${messageOf(error)}` })
    steps.push(this.clock.after(DELAY_MS, () => void this.prune().catch(report)))
    steps.push(() => (this.isLoaded = false))
  }

  private async prune(): Promise<void> {
    const { store } = this
    // Listed before the store is asked, so that a conversation which begins meanwhile is not among them.
    const keysByFolder = await store.keys()
    const isGone = await goneTest(this.host)
    let count = 0
    for (const [folder, keys] of keysByFolder) {
      for (const key of keys) {
        if (!this.isLoaded) return
        const owners = folder === ORIGINS.folder ? originOwners(store, key) : [key]
        if (owners.length > 0 && (await Promise.all(owners.map(isGone))).every(Boolean)) {
          store.remove(folder, key)
          count++
        }
        await nextTurn()
      }
    }
    if (count > 0)
      this.log.record('record', { message: `removed ${count} records of conversations that no longer exist` })
  }
}
