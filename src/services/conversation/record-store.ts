import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inject, injectable } from 'tsyringe'
import { DiagnosticLog } from '../diagnostics/diagnostic-log.ts'
import { Machine } from '../system/machine.ts'
import { stateFolder } from '../system/state-folder.ts'
import { isRecord, messageOf } from '../unknown.ts'

/** One kind of per-conversation record. Each has a folder of its own, so damage to one never costs another. */
export interface Topic<Value extends object> {
  folder: string
  version: number
  /** Checks a record of this version. */
  parse(stored: Record<string, unknown>): Value | undefined
}

/** `unreadable` is a damaged record, or one from a later release. */
export type Recalled<Value> = { state: 'found'; value: Value } | { state: 'absent' | 'unreadable' }

/** Small JSON files, read and written synchronously because DSH 0.1 does not wait for `agent/created` listeners. */
@injectable()
export class RecordStore {
  private readonly root: string

  constructor(
    @inject(Machine) machine: Machine,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {
    this.root = stateFolder(machine)
  }

  read<Value extends object>(topic: Topic<Value>, key: string): Recalled<Value> {
    const path = this.pathOf(topic, key)
    try {
      // The usual case, and a throw would cost each new agent more than the look does.
      if (!statSync(path, { throwIfNoEntry: false })) return { state: 'absent' }
      const stored: unknown = JSON.parse(new TextDecoder().decode(readFileSync(path)))
      const value = isRecord(stored) && stored.version === topic.version ? topic.parse(stored) : undefined
      if (!value) throw new Error(`it is not a record of format version ${topic.version}`)
      return { state: 'found', value }
    } catch (error) {
      if (isRecord(error) && (error.code === 'ENOENT' || error.code === 'ENOTDIR')) return { state: 'absent' }
      this.log.warn('record', `cannot read ${path}: ${messageOf(error)}`)
      return { state: 'unreadable' }
    }
  }

  write<Value extends object>(topic: Topic<Value>, key: string, value: Value): void {
    const path = this.pathOf(topic, key)
    const draft = `${path}.${process.pid}.tmp`
    try {
      mkdirSync(join(this.root, topic.folder), { recursive: true })
      writeFileSync(draft, JSON.stringify({ version: topic.version, ...value }), { mode: 0o600 })
      renameSync(draft, path)
    } catch (error) {
      discard(draft)
      this.log.warn('record', `cannot write ${path}: ${messageOf(error)}`)
    }
  }

  private pathOf(topic: Topic<object>, key: string): string {
    // Ids are opaque. Capitals are escaped too, because Windows and macOS ignore case.
    const name = key.replace(/[^a-z0-9-]/g, (character) => `_${character.charCodeAt(0).toString(16)}_`)
    return join(this.root, topic.folder, `${name}.json`)
  }
}

function discard(draft: string): void {
  try {
    rmSync(draft)
  } catch {
    // It was never made.
  }
}
