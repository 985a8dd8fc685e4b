import type { Confinement, ProcessExit, SandboxReport } from '../host/types.ts'
import type { Launch } from './launcher.ts'
import type { ByteSink, CommandOutput, Streams } from './output/command-output.ts'
import type { CallPlan } from './plan.ts'
import type { ShellRequest } from './protocol.ts'
import type { ShellProcess } from './shell-process.ts'

export const CHILD_STILL_RUNNING =
  'a child process is still running; its further output is not shown, and it ends with this agent'

/** One attempt to run a command. */
export interface Run {
  launch: Launch
  request: ShellRequest
  sinks: Streams<ByteSink>
  /** Stops the command. */
  signal: AbortSignal
  /** Is given the process, and answers for ending it should it or a child outlast the command. */
  adopt(process: ShellProcess): void
  /** Is given the shell once the command has begun in it. */
  onBegin?(process: ShellProcess): void
}

/** How a command ended. */
export interface Ending extends ProcessExit {
  /** For the model, ahead of the exit marker. */
  notes: string[]
  confinement: Confinement | undefined
}

export interface Outcome extends ProcessExit {
  notes: string[]
  sandbox?: SandboxReport
  /** The reason that was given for stopping it. */
  stopped?: string
}

/** A command from the moment that it may run, whether a call or a job is waiting for it. */
export interface Execution {
  /** The one under which it really runs: a change of mode before its start replaces it. */
  readonly plan: CallPlan
  output: CommandOutput
  /** Rejects only if the command never ran. */
  finished: Promise<Outcome>
  /** Resolves once the command has begun, which may be never. */
  begun: Promise<ShellProcess>
  /** `reason` is given where the user stopped it, and the model is told. */
  stop(reason?: string): void
  readonly isStopped: boolean
  /** Tells it that it now belongs to a job. Returns notes for the model. */
  handOver(): string[]
}

/** DSH knows a cancelled call by this name and code. */
export function abortError(): Error {
  return Object.assign(new Error('tool call aborted'), { name: 'AbortError', code: 'ABORTED' })
}
