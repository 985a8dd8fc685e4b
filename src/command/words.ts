// What a word says before the shell expands it.
import type { Command, CommandArgument, WordPart } from 'unbash'

const LITERAL_PARTS = new Set(['Literal', 'SingleQuoted', 'AnsiCQuoted', 'Glob'])
/** Under a shell on Windows, such a backslash may be kept. */
const PATH_BACKSLASH = /(?:^|[^\\])(?:\\\\)*\\[\p{L}\p{N}_.*]/u
const WINDOWS_PROGRAM = /^(?:[a-z]:|\.\.?|~)\\[^"'$`]*$|^[^"'$`]*\\[^\\"'$`]+\.\w+$/i

/** These set no trap or option, run no other code and keep no descriptor open. */
export const INERT_BUILTINS = new Set(
  ': [ break cd continue echo exit export false popd printf pushd pwd read test true type unset'.split(' '),
)
export const BUILTINS = new Set([
  ...INERT_BUILTINS,
  ...`. alias bg bind builtin caller command compgen complete compopt declare dirs disown enable eval exec fc fg getopts
  hash help history jobs kill let local logout mapfile readarray readonly return set shift shopt source suspend times
  trap typeset ulimit umask unalias wait`.split(/\s+/),
])
const KEYWORDS = new Set(
  '! [[ ]] { } case coproc do done elif else esac fi for function if in select then time until while'.split(' '),
)

/** Keywords count too. */
export function isBuiltin(name: string): boolean {
  return BUILTINS.has(name) || KEYWORDS.has(name)
}

export function wordsOf(command: Command): CommandArgument[] {
  return command.name ? [command.name, ...command.args] : []
}

/** The word without its quotes, unless part of it is known only at run time or may be a path's backslash. A glob stands for itself. */
export function literalOf(word: CommandArgument | undefined): string | undefined {
  if (word?.type !== 'Word' || !(word.parts ?? []).every(isLiteral)) return undefined
  const bare = word.parts?.map(({ type, text }) => (type === 'Literal' ? text : '"')).join('') ?? word.text
  return bare.includes('\\', 1) && PATH_BACKSLASH.test(bare.replace(/^\\[^]/, '_')) ? undefined : word.value
}

/** As `literalOf`, but a glob may be any word. */
export function exactly(word: CommandArgument | undefined): string | undefined {
  return word?.type === 'Word' && word.parts?.some(({ type }) => type === 'Glob') ? undefined : literalOf(word)
}

/** The program that a word names, which `"$bin/rm"` tells too. */
export function programIn(word: CommandArgument): string | undefined {
  const name =
    exactly(word) ??
    (WINDOWS_PROGRAM.test(word.text.slice(0, 300)) ? word.text : /\/[\w.+-]+(?="?$)/.exec(word.text.slice(-100))?.[0])
  return name === undefined ? undefined : programOf(name)
}

/** `C:\Tools\Git.EXE` is `git`. */
export function programOf(name: string): string {
  const file = name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1)
  return file.toLowerCase().replace(/\.(exe|com)$/, '')
}

function isLiteral(part: WordPart): boolean {
  return part.type === 'DoubleQuoted' ? part.parts.every(isLiteral) : LITERAL_PARTS.has(part.type)
}
