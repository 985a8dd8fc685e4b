import type { FittedCommand } from '../command/fit.ts'
import type { OutputLimits } from '../host/limits.ts'
import type { Shell } from '../shared/shell.ts'
import type { Rights } from './gate.ts'
import type { Directory } from './paths/directory.ts'
import type { ShellRequest } from './protocol.ts'

/** What is known of a shell before any command: enough to start it early. */
export interface ShellStart {
  readonly shell: Shell
  readonly rights: Rights
  readonly loadProfile: boolean
}

/** All that was decided about a call. Later code defaults nothing, and a changed sandbox mode makes a new plan. */
export interface CallPlan extends ShellStart {
  /** As the model wrote it. */
  readonly command: string
  readonly folder: Directory
  /** Set if it runs in the agent's persistent shell. */
  readonly persistent: PersistentTurn | undefined
  /** What the shell is sent. */
  readonly request: Readonly<ShellRequest & FittedCommand>
  readonly outputLimits: OutputLimits
  readonly inBackground: boolean
  readonly waiting: WaitLimits
  /** For the model, with the result. */
  readonly notes: readonly string[]
}

export interface PersistentTurn {
  /** The conversation's own directory. */
  readonly base: string
  /** The command runs wherever those before it have gone by its turn. */
  readonly staysPut: boolean
}

export interface WaitLimits {
  /** Moves the command to a job, or else kills it. */
  readonly timeoutMs: number
  /** Moves the command to a job, and never kills it. */
  readonly capMs: number | undefined
  /** A match in the output moves the command to a job, or else kills it. */
  readonly waitFor?: RegExp
  readonly killsAtTimeout?: boolean
  /** The user has turned background commands off, so nothing moves the command. */
  readonly staysInForeground?: boolean
}
