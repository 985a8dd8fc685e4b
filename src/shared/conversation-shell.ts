import type { AgentDecision, Decision } from './decision.ts'
import type { Dialect } from './settings.ts'
import type { Words } from './words.ts'

/** `default` is whatever the settings say. */
export type ShellPick = Dialect | 'default'

const AS_CHOSEN = ['in-use', 'sandboxed', 'both-kept', 'host-chosen', 'no-host-shell']

/** The user has what they chose, or there was nothing to choose. */
export function isAsChosen({ reason }: Decision): boolean {
  return AS_CHOSEN.includes(reason.code)
}

/** What the chip and `/shell` show of one conversation. */
export interface ConversationShell {
  decision: AgentDecision
  platform: string
  /** The shell that its model is told to use. */
  name: Words
  /** For a narrow chip. */
  shortName: string
  /** The shell that ran the latest command, where that was another. */
  lastRan?: string
  /** Absent where it has no shell, or one of which we know nothing. */
  sandbox?: 'on' | 'off' | 'on-approval'
  /** It is not getting what was chosen for it, and `decision.reason` says why. */
  isAmiss: boolean
  /** Installing BusyBox would give it, or a new conversation like it, more than it has. */
  needsBusybox: boolean
  pick: ShellPick
  /** Where the choice, and then the program, come from. */
  source: Words[]
  /** Why it can have no other shell, once that is so. */
  lock?: Words
}
