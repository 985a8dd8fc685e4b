import { isDeepStrictEqual } from 'node:util'
import { inject, perAgent } from '../base/injection.ts'
import { RecordStore, type Recalled, type Topic } from '../base/record-store.ts'
import { HostAgent } from '../host/agent.ts'
import { forkSources, noteFork, noteOrigin } from './origins.ts'

/** What one agent's conversation remembers across resume, fork and plugin reload. */
@perAgent
export class Conversation {
  private hasStarted: boolean
  private hasOrigin: boolean
  private readonly known = new Map<Topic<object>, Recalled<object>>()
  private readonly drafts = new Map<Topic<object>, object>()

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(RecordStore) private readonly store: RecordStore,
  ) {
    this.hasStarted = this.hasOrigin = agent.hasHistory
  }

  /** From the first turn on, the model may have seen the tools. */
  get started(): boolean {
    return this.hasStarted
  }

  /** This conversation's own record. Drafts do not count. */
  recall<Value extends object>(topic: Topic<Value>): Recalled<Value> {
    if (!this.known.has(topic)) this.known.set(topic, this.store.read(topic, this.agent.id))
    return this.known.get(topic) as Recalled<Value>
  }

  /** The record of a subagent's parent or of a fork's source. */
  inherit<Value extends object>(topic: Topic<Value>): Recalled<Value> {
    const { parentId, isSeeded, id } = this.agent
    if (parentId !== undefined) return this.store.read(topic, parentId)
    const time = isSeeded ? this.agent.firstRequestTime : undefined
    if (time === undefined) return { state: 'absent' }
    noteFork(this.store, time, id)
    const records = forkSources(this.store, time).map((source) => this.store.read(topic, source))
    return records.find(({ state }) => state !== 'absent') ?? { state: 'absent' }
  }

  save<Value extends object>(topic: Topic<Value>, value: Value): void {
    this.drafts.delete(topic)
    const recalled: Recalled<Value> = { state: 'found', value: structuredClone(value) }
    if (isDeepStrictEqual(this.known.get(topic), recalled)) return
    this.known.set(topic, recalled)
    this.store.write(topic, this.agent.id, value)
  }

  /** Saves once the conversation has started, so that one that is opened and never used leaves nothing behind. */
  draft<Value extends object>(topic: Topic<Value>, value: Value): void {
    if (this.hasStarted) this.save(topic, value)
    else this.drafts.set(topic, value)
  }

  discardDrafts(): void {
    this.drafts.clear()
  }

  start(): void {
    this.hasStarted = true
    for (const [topic, value] of this.drafts) this.save(topic, value)
  }

  noteRequest(time: number): void {
    this.start()
    if (this.hasOrigin || this.agent.isSubagent) return
    this.hasOrigin = true
    noteOrigin(this.store, time, this.agent.id)
  }
}
