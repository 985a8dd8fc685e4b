import type { ShellKind } from '../shells/kind.ts'
import { mayRedirectToNul, redirectNulToDevNull } from './nul.ts'
import { mayBeSoleProgram, plainProgram, soleProgramOf } from './sole-program.ts'
import { callsAtRisk, mayHaveArgumentAtRisk } from './switches/calls.ts'
import { preludeFor } from './switches/prelude.ts'
import { parseCommand } from './syntax.ts'

export interface PreparedCommand {
  /** The command, unchanged but for redirects to `nul`. */
  text: string
  /** Shell code of our own to run first. */
  prelude: string
  /** Set when `exec ${text}` means the same as `text`, provided that this name is an external program. */
  soleProgram?: string
}

export async function prepareCommand(command: string, kind: ShellKind): Promise<PreparedCommand> {
  const checksNul = kind.runtime === 'cygwin' && mayRedirectToNul(command)
  const checksArguments = kind.convertsArguments && mayHaveArgumentAtRisk(command)
  const plain = plainProgram(command)
  // The parser reads bash. What it takes for one command can be more in zsh, such as `a >x >y`.
  const checksShape = plain === undefined && kind.language === 'bash' && mayBeSoleProgram(command)
  const syntax = checksNul || checksArguments || checksShape ? await parseCommand(command) : undefined

  const text = syntax && checksNul ? redirectNulToDevNull(syntax) : command
  const prelude = syntax && checksArguments ? preludeFor(callsAtRisk(syntax), command) : ''
  const soleProgram = prelude ? undefined : syntax && checksShape ? soleProgramOf(syntax) : plain
  return { text, prelude, ...(soleProgram !== undefined && { soleProgram }) }
}
