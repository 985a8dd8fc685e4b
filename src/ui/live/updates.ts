import { MAX_SUBJECTS, type LiveCall, type LiveValues, type Subject, type SubjectKind } from '../../shared/live.ts'
import type { Ask } from '../ask.ts'
import type { Disposer } from '../host.ts'

/** Cards that appear together share a request. */
const BATCH_MS = 20
const RETRY_MS = { first: 1000, longest: 30_000 }
/** DSH opens a conversation a moment after the page shows it, and never opens some. */
const OPENING_MS = 30_000

export interface Known<Kind extends SubjectKind = SubjectKind> {
  /** Absent until the first answer. */
  value?: LiveValues[Kind] | null
  /** The last request failed, so the value may no longer be true. */
  isInDoubt?: boolean
}

interface Entry {
  subject: Subject
  listeners: Set<() => void>
  known: Known
  version?: string
  isStale: boolean
  staleSince: number
  holders: number
}

type Visibility = Pick<Document, 'hidden' | 'addEventListener' | 'removeEventListener'>

const UNKNOWN = {}

/**
 * The page's one source of updates. A subject is read when it appears and when it is refreshed. While any is in motion,
 * one request waits for the next change. Otherwise, and while the page is hidden, there is no request.
 */
export class Updates {
  private readonly entries = new Map<string, Entry>()
  private request: { isWaiting: boolean; cancel: AbortController } | undefined
  private timer: ReturnType<typeof setTimeout> | undefined
  private retryMs = 0
  private clockLeadMs = 0

  constructor(
    private readonly ask: Ask,
    private readonly page: Visibility,
  ) {}

  start(): Disposer {
    const onVisibility = (): void => this.refresh()
    this.page.addEventListener('visibilitychange', onVisibility)
    return () => {
      this.page.removeEventListener('visibilitychange', onVisibility)
      this.entries.clear()
      this.plan()
    }
  }

  /** By DSH's clock, which is not the browser's on another machine. */
  now(): number {
    return Date.now() + this.clockLeadMs
  }

  known<Kind extends SubjectKind>(subject: Subject<Kind>): Known<Kind> {
    return (this.entries.get(keyOf(subject))?.known ?? UNKNOWN) as Known<Kind>
  }

  watch(subject: Subject, listener: () => void): Disposer {
    const key = keyOf(subject)
    const fresh = { subject, known: UNKNOWN, isStale: true, staleSince: Date.now(), holders: 0 }
    const entry = this.entries.get(key) ?? { ...fresh, listeners: new Set() }
    this.entries.set(key, entry)
    entry.listeners.add(listener)
    this.plan()
    return () => {
      entry.listeners.delete(listener)
      if (entry.listeners.size === 0) this.entries.delete(key)
      this.plan()
    }
  }

  /** Counts a watched subject as in motion, and reads it once more afterwards. */
  hold(subject: Subject): Disposer {
    const entry = this.entries.get(keyOf(subject))
    if (!entry) return () => {}
    entry.holders++
    this.plan()
    return () => {
      entry.holders--
      this.refresh(subject)
    }
  }

  /** Reads every subject that has these fields again. */
  refresh({ kind, sessionId, id }: Partial<Subject> = {}): void {
    for (const entry of this.entries.values()) {
      const { subject } = entry
      if (
        keyOf({ kind: kind ?? subject.kind, sessionId: sessionId ?? subject.sessionId, id: id ?? subject.id }) ===
        keyOf(subject)
      )
        Object.assign(entry, { isStale: true, staleSince: Date.now() })
    }
    this.plan()
  }

  /** A request that only waits gives way. Any other is about to be answered, and plans the next itself. */
  private plan(delayMs = BATCH_MS): void {
    if (this.request?.isWaiting) this.request.cancel.abort()
    if (this.request) return
    clearTimeout(this.timer)
    this.timer = setTimeout(() => void this.send(), delayMs)
  }

  private async send(): Promise<void> {
    const all = [...this.entries.values()]
    const stale = all.filter(({ isStale }) => isStale).slice(0, MAX_SUBJECTS)
    const asked = [...new Set([...stale, ...all.filter(isInMotion)])].slice(0, MAX_SUBJECTS)
    if (asked.length === 0 || this.page.hidden) return
    const subjects = asked.map(({ subject, version, isStale }) => (isStale ? subject : { ...subject, seen: version }))
    for (const entry of stale) entry.isStale = false
    const cancel = new AbortController()
    this.request = { isWaiting: stale.length === 0, cancel }
    try {
      const { now, updates } = await this.ask('live', { subjects }, cancel.signal)
      this.clockLeadMs = now - Date.now()
      this.retryMs = 0
      for (const { index, version, value } of updates) {
        const entry = asked[index]
        if (entry && (entry.version !== version || entry.known.isInDoubt))
          publish(Object.assign(entry, { version }), { value })
      }
    } catch {
      if (cancel.signal.aborted) return
      this.retryMs = Math.min(2 * this.retryMs || RETRY_MS.first, RETRY_MS.longest)
      for (const entry of asked) publish(Object.assign(entry, { isStale: true }), { ...entry.known, isInDoubt: true })
    } finally {
      this.request = undefined
      this.plan(this.retryMs || BATCH_MS)
    }
  }
}

function isInMotion({ subject, known: { value }, holders, staleSince }: Entry): boolean {
  if (holders > 0) return true
  if (subject.kind === 'call') return (value as LiveCall | null | undefined)?.runningSince !== undefined
  return subject.kind !== 'file' && value === null && Date.now() - staleSince < OPENING_MS
}

function publish(entry: Entry, known: Known): void {
  entry.known = known
  for (const listener of entry.listeners) listener()
}

function keyOf({ kind, sessionId, id }: Subject): string {
  return JSON.stringify([kind, sessionId, id])
}
