import { isDeepStrictEqual } from 'node:util'
import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import { RecordStore, type Recalled, type Topic } from './record-store.ts'

/** Maps the time of a conversation's first request to its id. DSH 0.2.3 gives a fork no other link to its source. */
const ORIGINS: Topic<{ conversation: string }> = {
  folder: 'origins',
  version: 1,
  parse: ({ conversation }) => (typeof conversation === 'string' ? { conversation } : undefined),
}

/** What one agent's conversation remembers across resume, fork and plugin reload. */
@injectable()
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
    const ancestor = this.agent.parentId ?? this.forkSource()
    return ancestor === undefined ? { state: 'absent' } : this.store.read(topic, ancestor)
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
    this.store.write(ORIGINS, String(time), { conversation: this.agent.id })
  }

  private forkSource(): string | undefined {
    const time = this.agent.raw.session.header.isSeeded ? this.agent.firstRequestTime : undefined
    const origin = time === undefined ? undefined : this.store.read(ORIGINS, String(time))
    return origin?.state === 'found' ? origin.value.conversation : undefined
  }
}
