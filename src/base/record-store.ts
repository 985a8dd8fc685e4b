import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import Schema from '@deepseek-ai/schemastery'
import { DiagnosticLog } from './diagnostic-log.ts'
import { inject, perPlugin } from './injection.ts'
import { Machine } from './machine.ts'
import { isRecord, messageOf } from './unknown.ts'

/** One kind of per-conversation record. Each has a folder of its own, so damage to one never costs another. */
export interface Topic<Value extends object> {
  folder: string
  /** The format that is written. A later one only adds optional fields, so one schema reads every earlier one too. */
  version: number
  schema: Schema
  /** Never set. It gives the topic its type. */
  value?: Value
}

export const TEXT: Schema = Schema.string().required()
export const FLAG: Schema = Schema.boolean().required()

/** schemastery would otherwise fill in an empty list or object. */
export function optional(schema: Schema): Schema {
  return schema.default(undefined)
}

/** `unreadable` is a damaged record, or one from a later release. */
export type Recalled<Value> = { state: 'found'; value: Value } | { state: 'absent' | 'unreadable' }

/** Small JSON files, read and written synchronously because DSH 0.1 does not wait for `agent/created` listeners. */
@perPlugin
export class RecordStore {
  private readonly root: string

  constructor(
    @inject(Machine) machine: Machine,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {
    this.root = machine.stateFolder
  }

  read<Value extends object>(topic: Topic<Value>, key: string): Recalled<Value> {
    const path = this.pathOf(topic, key)
    try {
      // The usual case, and a throw would cost each new agent more than the look does.
      if (!statSync(path, { throwIfNoEntry: false })) return { state: 'absent' }
      const { version, ...stored } = JSON.parse(new TextDecoder().decode(readFileSync(path))) as { version?: unknown }
      Schema.natural().min(1).max(topic.version).required()(version as number)
      // Strictly, so that fields which the schema does not name are left out.
      return { state: 'found', value: Schema.resolve(stored, topic.schema, {}, true)[0] as Value }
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

  /** Why no record of this topic can be saved, if that is so. */
  writeProblem(topic: Topic<object>): string | undefined {
    const trial = `${this.pathOf(topic, '')}.${process.pid}.tmp`
    try {
      mkdirSync(join(this.root, topic.folder), { recursive: true })
      writeFileSync(trial, '')
      return void discard(trial)
    } catch (error) {
      return `${this.root} (${isRecord(error) && error.code})`
    }
  }

  /** The keys that have a record, by folder. */
  async keys(): Promise<Map<string, string[]>> {
    const list = (...folder: string[]): Promise<string[]> => readdir(join(this.root, ...folder)).catch(() => [])
    const keys = new Map<string, string[]>()
    for (const folder of await list()) {
      const names = (await list(folder)).flatMap((name) => /^([\w-]+)\.json$/.exec(name)?.[1] ?? [])
      keys.set(
        folder,
        names.map((name) => name.replace(/_([0-9a-f]+)_/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))),
      )
    }
    return keys
  }

  remove(folder: string, key: string): void {
    discard(this.pathOf({ folder }, key))
  }

  private pathOf(topic: { folder: string }, key: string): string {
    // Ids are opaque. Capitals are escaped too, because Windows and macOS ignore case.
    const name = key.replace(/[^a-z0-9-]/g, (character) => `_${character.charCodeAt(0).toString(16)}_`)
    return join(this.root, topic.folder, `${name}.json`)
  }
}

function discard(path: string): void {
  try {
    rmSync(path)
  } catch {
    // It is not there, or it is out of our reach.
  }
}
