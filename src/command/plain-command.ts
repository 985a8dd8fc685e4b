// Most commands only start programs, and change nothing in the shell that would matter after their end.
import type { Command, SyntaxNode } from 'unbash'
import { literalOf, wordsOf, type Syntax } from './syntax.ts'

/** These set no trap or option, run no other code and keep no descriptor open. */
const INERT_BUILTINS = new Set(
  ': [ break cd continue echo exit export false popd printf pushd pwd read test true type unset'.split(' '),
)
const OTHER_BUILTINS_AND_KEYWORDS = new Set(
  `. alias bg bind builtin caller command compgen complete compopt declare dirs disown enable eval exec fc fg getopts
  hash help history jobs kill let local logout mapfile readarray readonly return set shift shopt source suspend times
  trap typeset ulimit umask unalias wait ! [[ ]] { } case coproc do done elif else esac fi for function if in select
  then time until while`.split(/\s+/),
)
/** The functions that the guard and the Windows libraries put in front of a call. */
const WRAPPER = /^__dsh_/
/** A bare name or a full path. `exec` would hand a script with a relative one another `$0`. */
const EXECUTABLE_AS_IS = /^(?:\/|[^-%~/][^/]*$)/

/** A command whose fresh shell need not be waited for, or can be given to its last program. */
export interface PlainCommand {
  /** Without a program, nothing can outlive it. */
  startsProgram: boolean
  /** Where `exec` may be put into the text, provided that the shell finds this program. */
  lastProgram?: { name: string; pos: number }
}

/** `isFunction` tells of the functions that the shell inherits, which may do anything. */
export function readPlainCommand(
  { source, script, nodesOf }: Syntax,
  isFunction: (name: string) => boolean = () => false,
): PlainCommand | undefined {
  const nodes = nodesOf(script)
  if (nodes.some(outlastsItsStatement)) return undefined
  const names = nodes.flatMap((node) => (node.type === 'Command' && node.name ? [nameOf(node)] : []))
  if (!names.every((name) => isHarmless(name) && !isFunction(name))) return undefined

  const startsProgram = names.some((name = '') => !isBuiltin(name))
  const list = script.commands.at(-1)?.command
  const last = list?.type === 'AndOr' ? list.commands.at(-1) : list
  // The shell looks for the program before the command begins.
  if (last?.type !== 'Command' || !last.name || /\bPATH\b/.test(source.slice(0, last.name.pos)))
    return { startsProgram }
  const { value: name, pos } = last.name
  const isProgram = EXECUTABLE_AS_IS.test(name) && !isBuiltin(name) && !WRAPPER.test(name)
  return { startsProgram, ...(isProgram && { lastProgram: { name, pos } }) }
}

export function isBuiltin(name: string): boolean {
  return INERT_BUILTINS.has(name) || OTHER_BUILTINS_AND_KEYWORDS.has(name)
}

function outlastsItsStatement(node: SyntaxNode): boolean {
  if (node.type === 'Statement') return node.background === true
  return node.type === 'Function' || node.type === 'Coproc' || node.type === 'ProcessSubstitution'
}

function nameOf(command: Command): string | undefined {
  return literalOf(wordsOf(command).find(({ text }) => !WRAPPER.test(text)))
}

/** A glob could come to name any builtin. */
function isHarmless(name: string | undefined): name is string {
  return name !== undefined && (INERT_BUILTINS.has(name) || !(isBuiltin(name) || /[*?[]/.test(name)))
}
