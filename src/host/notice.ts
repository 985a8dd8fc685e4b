// A notice as a conversation's log stores it. DSH appends a wrong one, and later refuses to load the conversation.
import { randomUUID } from 'node:crypto'
import { ROW_ID } from '../shared/names.ts'
import type { Words } from '../shared/words.ts'
import type { Session } from './types.ts'

const MAX_SUMMARY_LENGTH = 120
const FIRST_FORMAT_WITH_OWN_KINDS = 4

export interface Notice<Text = Words | string> {
  summary: Text
  text: Text
}

/** The system prompt must be the first message in the log, and DSH writes it with the first request. */
export function takesNotices(session: Session): boolean {
  return session.requestHeader() !== undefined
}

export function appendNotice(session: Session, { summary, text }: Notice<string>): void {
  const source = { ...author(session), form: 'notice', summary: summary.slice(0, MAX_SUMMARY_LENGTH).toWellFormed() }
  const message = { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
  session.append('user/message', message, { surfaceOp: 'append' })
}

/** DSH cannot upgrade an older log that holds a kind of our own. The upgrade turns the second form into the first. */
function author({ header }: Session): object {
  return header.version >= FIRST_FORMAT_WITH_OWN_KINDS
    ? { kind: `plugin:${ROW_ID}` }
    : { kind: 'plugin', plugin: ROW_ID }
}
