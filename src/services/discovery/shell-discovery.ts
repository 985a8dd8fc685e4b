import type { Shell, ShellCheck } from '../../shared/shell.ts'
import type { ShellCandidate } from './candidate.ts'

/** `ctx.shellDiscovery`. docs/api.md describes it. */
export interface ShellDiscovery {
  /** Every usable bash, best first. */
  list(): Promise<ShellCandidate[]>
  /** The shell that the user's settings name, or the best bash where they name DSH's own tool. */
  resolve(): Promise<ShellCheck>
  /** Finds the bash that a person means by this text, without starting it. */
  validate(path: string): Promise<ShellCheck>
  /** Looks again, and gives the new list. */
  refresh(): Promise<ShellCandidate[]>
  /** The file that `shell` means by `path`, as the operating system spells it. */
  toHostPath(shell: Shell, path: string): Promise<string>
  /** An absolute path of the operating system, as `shell` spells it. */
  toShellPath(shell: Shell, path: string): Promise<string>
}

export interface ShellDiscoveryEvents {
  /** `list` or `resolve` may now answer differently. */
  'shell-discovery/change'(): void
}
