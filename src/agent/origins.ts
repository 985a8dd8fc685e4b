// DSH 0.2.3 gives a fork no link to its source but the time of their first request, which it copies.
import Schema from '@deepseek-ai/schemastery'
import { optional, TEXT, type RecordStore, type Topic } from '../base/record-store.ts'

interface Origin {
  conversation: string
  /** Forks of it, which carry the same time. */
  forks?: string[]
  /** Other conversations that began in the same millisecond. */
  rivals?: string[]
}

export const ORIGINS: Topic<Origin> = {
  folder: 'origins',
  version: 1,
  schema: Schema.object({
    conversation: TEXT,
    forks: optional(Schema.array(TEXT)),
    rivals: optional(Schema.array(TEXT)),
  }),
}

export function noteOrigin(store: RecordStore, time: number, id: string): void {
  const origin = originAt(store, time)
  if (origin?.conversation === id) return
  store.write(
    ORIGINS,
    String(time),
    origin ? { ...origin, rivals: [...(origin.rivals ?? []), id] } : { conversation: id },
  )
}

/** Lists the fork with its source, for its own forks may outlive that source. */
export function noteFork(store: RecordStore, time: number, id: string): void {
  const origin = originAt(store, time)
  if (origin && !origin.forks?.includes(id))
    store.write(ORIGINS, String(time), { ...origin, forks: [...(origin.forks ?? []), id] })
}

/** The conversations that a fork may descend from, the first one first. None where it could be any of two families. */
export function forkSources(store: RecordStore, time: number): string[] {
  const origin = originAt(store, time)
  return origin && !origin.rivals ? [origin.conversation, ...(origin.forks ?? [])] : []
}

export function originOwners(store: RecordStore, time: string): string[] {
  const origin = originAt(store, time)
  return origin ? [origin.conversation, ...(origin.forks ?? []), ...(origin.rivals ?? [])] : []
}

function originAt(store: RecordStore, time: number | string): Origin | undefined {
  const recalled = store.read(ORIGINS, String(time))
  return recalled.state === 'found' ? recalled.value : undefined
}
