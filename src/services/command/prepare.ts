import type { ShellKind } from '../shells/kind.ts'

export interface PreparedCommand {
  /** The command, unchanged but for redirects to `nul`. */
  text: string
  /** Shell code of our own to run first. */
  prelude: string
  /** Set when `exec ${text}` means the same as `text`, provided that this name is an external program. */
  soleProgram?: string
}

export async function prepareCommand(command: string, _kind: ShellKind): Promise<PreparedCommand> {
  return { text: command, prelude: '' }
}
