// The wait behind the page's one source of updates.
import { hash } from 'node:crypto'
import type { Clock } from '../../base/clock.ts'
import { isRecord } from '../../base/unknown.ts'
import {
  MAX_SUBJECTS,
  type LiveOperations,
  type LiveValues,
  type Subject,
  type SubjectKind,
} from '../../shared/live.ts'

/** So a page gets at most four updates a second, however fast things change. */
const SAMPLE_MS = 250
/** Shorter than the page's patience, and than a proxy's. */
const LONGEST_WAIT_MS = 20_000

export type Readers = { [Kind in SubjectKind]: (subject: Subject) => LiveValues[Kind] | undefined }
type Asked = LiveOperations['live']['request']['subjects']

/** It looks instead of listening, so the work that it watches pays nothing and knows nothing of it. */
export async function watch(
  readers: Readers,
  request: unknown,
  clock: Clock,
  signal: AbortSignal,
): Promise<LiveOperations['live']['response']> {
  const subjects = subjectsIn(request, Object.keys(readers))
  const isAllSeen = subjects.every(({ seen }) => seen !== undefined)
  for (let waitedMs = SAMPLE_MS; ; waitedMs += SAMPLE_MS) {
    if (isAllSeen) await pause(clock, signal)
    if (signal.aborted) return { now: clock.now(), updates: [] }
    const updates = subjects.flatMap((subject, index) => {
      const value = readers[subject.kind](subject) ?? null
      const version = hash('sha1', JSON.stringify(value), 'base64url')
      return version === subject.seen ? [] : [{ index, version, value }]
    })
    if (updates.length > 0 || waitedMs >= LONGEST_WAIT_MS) return { now: clock.now(), updates }
  }
}

function pause(clock: Clock, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      cancel()
      signal.removeEventListener('abort', end)
      resolve()
    }
    const cancel = clock.after(SAMPLE_MS, end)
    signal.addEventListener('abort', end)
  })
}

function subjectsIn(request: unknown, kinds: string[]): Asked {
  const subjects = isRecord(request) ? request.subjects : undefined
  if (!Array.isArray(subjects) || subjects.length === 0 || subjects.length > MAX_SUBJECTS)
    throw new Error(`"subjects" must be a list of 1 to ${MAX_SUBJECTS}`)
  for (const subject of subjects) {
    const { kind, sessionId, id = '', seen = '' } = isRecord(subject) ? subject : ({} as Record<string, unknown>)
    if (!kinds.some((known) => known === kind)) throw new Error(`a subject's "kind" must be one of ${kinds.join(', ')}`)
    if ([sessionId, id, seen].some((field) => typeof field !== 'string'))
      throw new Error(`a subject's "sessionId", "id" and "seen" must be text`)
  }
  return subjects as Asked
}
