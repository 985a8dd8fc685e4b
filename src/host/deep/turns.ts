import { randomUUID } from 'node:crypto'
import { ROW_ID } from '../../shared/names.ts'
import type { HostAgent } from '../agent.ts'
import type { Host } from '../host.ts'
import type { Disposer } from '../types.ts'

const MAX_SUMMARY_LENGTH = 120

export interface Notice {
  summary: string
  text: string
}

/**
 * Ends each turn with the notice that `compose` gives, if any. It goes straight into the conversation: one sent through
 * the inbox stays unseen until the next turn, or costs a model call if the turn is still open.
 */
export function noticeAfterTurn(host: Host, agent: HostAgent, compose: () => Notice | undefined): Disposer {
  return host.on('session/event', (session, event) => {
    const notice = event.type === 'turn/end' && session.id === agent.id && compose()
    if (!notice) return
    const source = { kind: ROW_ID, form: 'notice', summary: notice.summary.slice(0, MAX_SUMMARY_LENGTH) }
    const message = { id: randomUUID(), role: 'user', content: [{ type: 'text', text: notice.text }], source }
    // Deferred, because a session refuses to grow from inside one of its own events.
    queueMicrotask(() => {
      try {
        session.append('user/message', message, { surfaceOp: 'append' })
      } catch (error) {
        host.warn(`a notice was not delivered: ${String(error)}`)
      }
    })
  })
}
