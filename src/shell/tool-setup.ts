import { FULL_ACCESS } from '../shared/modes.ts'
import type { Shell } from '../shared/shell.ts'

/** What one agent's shell tool can do. The tool's shape is fixed for as long as it is registered. */
export interface ToolSetup {
  readonly shell: Shell
  /** Runs the calls that are outside the sandbox, where `shell` was chosen only because it starts inside. */
  readonly unconfinedShell?: Shell
  readonly persistent: boolean
  readonly loadProfile: boolean
  /** The minimal preset's shape: one argument, and text for a result. */
  readonly isMinimal: boolean
  readonly hasJobs: boolean
  /** The user has told DSH not to move a command to a job at its timeout. */
  readonly killsAtTimeout: boolean
  /** Whether the tool takes `sandbox_permissions`. */
  readonly offersEscalation: boolean
}

/** The shell that runs a call in this sandbox mode. */
export function shellFor(
  { shell, unconfinedShell }: Pick<ToolSetup, 'shell' | 'unconfinedShell'>,
  mode = FULL_ACCESS,
): Shell {
  return (mode === FULL_ACCESS && unconfinedShell) || shell
}
