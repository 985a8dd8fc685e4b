// What the page keeps up to date: cards, the chip and deep mode's strip.
import type { CallFacts } from './call-facts.ts'
import type { ConversationShell } from './conversation-shell.ts'
import type { DisabledTool } from './deep.ts'

/** The end of each stream, as a terminal would show it. */
export interface LatestOutput {
  stdout: string
  stderr: string
  /** Earlier output is left out. */
  isCut?: boolean
}

/** For `job_input`, all but `wait`, `unsandboxed` and `isAwaitingApproval` is of the job. */
export interface LiveCall extends CallFacts {
  isAwaitingApproval?: boolean
  /** Only while the command runs. By DSH's clock. */
  runningSince?: number
  /** It was told to end, and has not yet. */
  isStopping?: boolean
  /** Held in memory only, as is the label. */
  latest?: LatestOutput
  /** The start of the job's command. */
  label?: string
}

/** Each is `null` where nothing is known. */
export interface LiveValues {
  shell: ConversationShell
  deep: { isOn: boolean; disabled: DisabledTool[] }
  call: LiveCall
  /** Whether a file of full output still exists. */
  file: boolean
}

export type SubjectKind = keyof LiveValues

export interface Subject<Kind extends SubjectKind = SubjectKind> {
  kind: Kind
  sessionId: string
  /** A call's id, or a file's name. */
  id?: string
}

export const MAX_SUBJECTS = 200

export interface LiveOperations {
  /** Answers once a subject is no longer at the version that was `seen`, or after a while with no update. */
  live: {
    request: { subjects: (Subject & { seen?: string })[] }
    response: { now: number; updates: { index: number; version: string; value: LiveValues[SubjectKind] | null }[] }
  }
  /** Ends the command that this call started, or the job that it waits for. */
  stop: { request: { sessionId: string; callId: string }; response: { wasRunning: boolean } }
}
