import type { Reason } from './reason.ts'
import type { Shell } from './shell.ts'

/** Where our shell tool stands: in place of DSH's own, beside it, or nowhere. */
export type Placement = 'replace' | 'beside' | 'none'

/** What a conversation gets, and why. */
export interface Decision {
  placement: Placement
  reason: Reason
  /** The chosen shell, if it is usable, even where it is not offered. */
  shell?: Shell
  /** Set where a call that is approved to leave the sandbox runs in another shell. */
  unconfinedShell?: Shell
  /** The sandbox mode, where the host has a sandbox. */
  mode?: string
}

export interface AgentDecision extends Decision {
  agentId: string
  persistent: boolean
  /** Milliseconds since the epoch. */
  time: number
}
