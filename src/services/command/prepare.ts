import { mayRedirectToNul, redirectNulToDevNull } from './nul.ts'
import { mayBeSoleProgram, plainProgram, soleProgramOf, startsNoProcess } from './sole-program.ts'
import { callsAtRisk, mayHaveArgumentAtRisk } from './switches/calls.ts'
import { preludeFor } from './switches/prelude.ts'
import { parseCommand, type Syntax } from './syntax.ts'

export interface PreparedCommand {
  /** The command, unchanged but for redirects to `nul`. */
  text: string
  /** Shell code of our own to run first. */
  prelude: string
  /** Set when `exec ${text}` means the same as `text`, provided that this name is an external program. */
  soleProgram?: string
  /** A lone builtin, which can leave no child behind. */
  startsNoProcess?: boolean
  /** Output descriptors that the command opens by name, which Cygwin's runtime cannot do with Node's pipes. */
  relayed?: (1 | 2)[]
}

const DESCRIPTOR_NAMES = { 1: /\/dev\/stdout|\/fd\/1\b/, 2: /\/dev\/stderr|\/fd\/2\b/ }

export async function prepareBash(command: string, parse = parserOf(command)): Promise<PreparedCommand> {
  const plain = plainProgram(command)
  const syntax = plain === undefined && mayBeSoleProgram(command) ? await parse() : undefined
  const soleProgram = syntax ? soleProgramOf(syntax) : plain
  return { text: command, prelude: '', soleProgram, startsNoProcess: startsNoProcess(command) }
}

export async function prepareCygwin(command: string, parse = parserOf(command)): Promise<PreparedCommand> {
  const syntax = mayRedirectToNul(command) ? await parse() : undefined
  return {
    ...(await prepareBash(command, parse)),
    text: syntax ? redirectNulToDevNull(syntax) : command,
    relayed: ([1, 2] as const).filter((descriptor) => DESCRIPTOR_NAMES[descriptor].test(command)),
  }
}

/** MSYS2's runtime also rewrites arguments that look like paths on their way to Windows programs. */
export async function prepareMsys(command: string): Promise<PreparedCommand> {
  const parse = parserOf(command)
  const prepared = await prepareCygwin(command, parse)
  const syntax = mayHaveArgumentAtRisk(command) ? await parse() : undefined
  const prelude = syntax ? preludeFor(callsAtRisk(syntax), command) : ''
  return prelude ? { ...prepared, prelude, soleProgram: undefined } : prepared
}

/** Parses at first need, and only once. */
function parserOf(command: string): () => Promise<Syntax | undefined> {
  let parsing: Promise<Syntax | undefined> | undefined
  return () => (parsing ??= parseCommand(command))
}
