import type { Reason } from '../../shared/reason.ts'
import type { Shell } from '../../shared/shell.ts'

/** Where a shell was found. `git` is an install that a git on PATH belongs to. */
export type ShellSource = 'DSH_GIT_BASH' | 'git' | 'registry' | 'known-folder' | 'scoop' | 'msys2' | 'cygwin' | 'PATH'

export interface ShellCandidate extends Shell {
  source: ShellSource
}

export interface RejectedShell {
  path: string
  source: ShellSource
  reason: Reason
}

export interface DiscoveryReport {
  /** Every usable bash, best first. */
  candidates: ShellCandidate[]
  rejected: RejectedShell[]
}
