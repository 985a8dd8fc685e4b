import type { Reason } from '../../shared/reason.ts'
import type { Shell } from '../../shared/shell.ts'

/** Where shells are looked for, best first. `git` is an install that a git on PATH belongs to. */
export const SHELL_SOURCES = [
  'DSH_GIT_BASH',
  'git',
  'registry',
  'known-folder',
  'scoop',
  'msys2',
  'cygwin',
  'PATH',
  'github-desktop',
] as const
export type ShellSource = (typeof SHELL_SOURCES)[number]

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
