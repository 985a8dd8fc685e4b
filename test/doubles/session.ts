import { randomUUID } from 'node:crypto'
import { frozenJson } from './json.ts'
import type { Kernel } from './kernel.ts'

export type FakeSession = ReturnType<typeof createSession>
export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: any
}

const KNOWN_TYPES = new Set([
  'turn/start',
  'turn/end',
  'request/header',
  'user/message',
  'sandbox/mode',
  'approval/policy',
  'agent-preset/selected',
  'agent/inbox/spliced',
  'working-directory/change',
])

const logs = new WeakMap<object, SessionEvent[]>()

/** Seed events are in the log but never published. */
export function createSession(kernel: Kernel, header: any, seed: SessionEvent[], owner: () => object | undefined) {
  const log = [...seed]
  let publishing = false

  const session = {
    id: header.id as string,
    header: Object.freeze(header),
    ...(kernel.modern ? { snapshotEvents: () => [...log] } : { events: log }),
    requestHeader() {
      kernel.faults.enter('session.requestHeader')
      return lastOf(session, 'request/header')?.header
    },
    append(type: string, data: unknown) {
      if (publishing) throw new Error('session append cannot reenter while another append is being published')
      // DSH takes the event, and then refuses to load the conversation.
      if (!KNOWN_TYPES.has(type)) throw new Error(`unknown session event "${type}" would make the log unreadable`)
      const event = frozenJson({ type, seq: log.length, time: Date.now(), data }, `session event "${type}"`)
      log.push(event)
      publishing = true
      kernel.notify(owner(), 'session/event', session, event)
      publishing = false
      return event
    },
  }
  logs.set(session, log)
  return session
}

export function logOf(session: object) {
  const log = logs.get(session)
  if (!log) throw new TypeError('expected a session')
  return log
}

/** Throws what DSH 0.2 throws when it loads this log, or upgrades it from 0.1. Appending checks neither rule. */
export function assertLoadable({ header }: FakeSession, log: SessionEvent[]) {
  // The system prompt is written with the first request.
  const firstRequest = log.findIndex(({ type }) => type === 'request/header')
  for (const [index, { type, data }] of log.entries()) {
    if (type !== 'user/message') continue
    if (header.version >= 4) {
      if (data.source.kind === 'plugin') throw new Error('format v4 message requires a producer-owned source kind')
      if (index < firstRequest) throw new Error('system/message requires a protected first surface head')
    } else if (data.source.kind !== 'user' && !(data.source.kind === 'plugin' && data.source.plugin)) {
      throw new Error('cannot safely transform unclassified message source')
    }
  }
}

/** The data of the latest event of this type. */
export function lastOf(session: object, type: string) {
  return logOf(session).findLast((event) => event.type === type)?.data
}

export function isTurnOpen(session: object) {
  return logOf(session).findLast((event) => event.type.startsWith('turn/'))?.type === 'turn/start'
}

export function userMessage(text: string, source: object) {
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

/** Logs a message and queues it for the agent's next step or turn. */
export function enqueue(kernel: Kernel, agent: any, queue: 'nextStep' | 'nextTurn', message: any) {
  if (!message.id || message.role !== 'user' || !Array.isArray(message.content) || !message.source?.kind) {
    throw new Error('a message needs an id, the user role, content and a source kind')
  }
  if (kernel.modern && message.source.kind === 'plugin') {
    throw new Error('format v4 message requires a producer-owned source kind')
  }
  agent.session.append('agent/inbox/spliced', { inserted: [message] })
  agent.inbox[queue].push(message)
  kernel.notify(agent, 'agent/inbox/inserted', { agent, message })
}
