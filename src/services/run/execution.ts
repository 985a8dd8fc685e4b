import type { Confinement, ProcessExit, SandboxReport } from '../../host/types.ts'
import type { CommandOutput } from '../output/command-output.ts'

/** How a command ended. */
export interface Ending extends ProcessExit {
  /** For the model, ahead of the exit marker. */
  notes: string[]
  confinement: Confinement | undefined
}

export interface Outcome extends ProcessExit {
  notes: string[]
  sandbox?: SandboxReport
}

/** A command from the moment that it may run, whether a call or a job is waiting for it. */
export interface Execution {
  output: CommandOutput
  /** Rejects only if the command never ran. */
  finished: Promise<Outcome>
  stop(): void
  /** Tells it that it now belongs to a job. Returns notes for the model. */
  handOver(): string[]
}
