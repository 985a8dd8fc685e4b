// What running a shell needs of the escalation service, which lies above this folder.
import type { Named } from '../base/injection.ts'
import type { ProgramOptions, ProgramResult } from '../base/programs.ts'
import type { Confinement, ProcessHandle, SandboxPolicy } from '../host/types.ts'
import type { Reason } from '../shared/reason.ts'
import type { Shell } from '../shared/shell.ts'

/** A decision on rights, together with the means to tell whether it still stands. */
export interface Rights {
  /** Absent where the host has no sandbox. */
  readonly policy: SandboxPolicy | undefined
  /** The user granted it for this one call. */
  readonly isEscalated: boolean
  /** Reads the conversation's policy again, and throws if it has changed. Nothing may be awaited between this and the act. */
  confirm(): void
}

/** The one place where the plugin starts a process. */
export interface Gate {
  /** Starts `shell` on a script of our own. DSH scrubs its environment. */
  spawn(shell: Shell, script: string, rights: Rights, signal?: AbortSignal): Promise<Spawned>
  /** Runs a fixed probe to its end, unconfined. `shell` is set where the program is one. */
  probe(argv: string[], options: ProgramOptions, shell?: Shell): Promise<ProgramResult | { refusal: Reason }>
  /** A folder that a confined agent could write to, and that holds one of these files. */
  exposedFolderOf(paths: string[]): string | undefined
}

export const GATE: Named<Gate> = 'gate'

export interface Spawned {
  handle: ProcessHandle
  confinement: Confinement | undefined
}

/** Nothing has run, and the call may be planned again. */
export class RightsChangedError extends Error {
  constructor() {
    super('the sandbox mode changed, so nothing was run')
  }
}

/** The shell itself is missing, broken or not to be trusted, so the agent needs DSH's tool back. */
export class ShellUnavailableError extends Error {}
