import type { Shell } from '../shared/shell.ts'
import type { DirectoryMemory } from './place.ts'

/** How a shell is offered to one agent. Fixed for as long as the tool is registered. */
export interface ToolSetup {
  shell: Shell
  persistent: boolean
  lastDirectory: DirectoryMemory
  loadProfile: boolean
  /** The minimal preset's shape: one argument, and text for a result. */
  isMinimal: boolean
  hasJobs: boolean
  /** The user has told DSH not to move a command to a job at its timeout. */
  killsAtTimeout: boolean
  /** Whether the tool takes `sandbox_permissions`. */
  offersEscalation: boolean
  /** Called when the shell turns out to be missing or broken. */
  onUnavailable(cause: string): void
}
