import { literalOf, type Syntax } from './syntax.ts'

const BUILTINS_AND_KEYWORDS = new Set(
  `. : [ alias bg bind break builtin caller cd command compgen complete compopt continue declare dirs disown echo enable
  eval exec exit export false fc fg getopts hash help history jobs kill let local logout mapfile popd printf pushd pwd
  read readarray readonly return set shift shopt source suspend test times trap true type typeset ulimit umask unalias
  unset wait ! [[ ]] { } case coproc do done elif else esac fi for function if in select then time until while`.split(
    /\s+/,
  ),
)

const FIRST_WORD = /^[\w./][\w./+-]*(?=[ \t]|\n?$)/
/** Without these, a text is one simple command however its quotes pair up. */
const OPERATOR = /[;&|<>()`]|\n(?!$)/
/** Not an option of `exec`, a job, a glob, or a path that the shell expands. */
const PROGRAM_NAME = /^[^-%~=][^*?[]*$/

/** The program of a command so plain that it needs no parser. */
export function plainProgram(command: string): string | undefined {
  const name = FIRST_WORD.exec(command)?.[0]
  return name === undefined || isBuiltin(name) || OPERATOR.test(command) ? undefined : name
}

/** One builtin that only prints or tests, with nothing in its words that could run a command. */
export function startsNoProcess(command: string): boolean {
  return /^(echo|printf|pwd|true|false|test|type)( [^{[]*)?$/.test(command) && !OPERATOR.test(command)
}

export function mayBeSoleProgram(command: string): boolean {
  return /^[^\s({#]/.test(command) && !isBuiltin(FIRST_WORD.exec(command)?.[0] ?? '')
}

export function soleProgramOf({ script }: Syntax): string | undefined {
  const [statement, ...others] = script.commands
  if (!statement || others.length > 0 || statement.background) return undefined
  const { command } = statement
  const name = command.type === 'Command' && command.name?.pos === 0 ? literalOf(command.name) : undefined
  return name !== undefined && PROGRAM_NAME.test(name) && !isBuiltin(name) ? name : undefined
}

export function isBuiltin(name: string): boolean {
  return BUILTINS_AND_KEYWORDS.has(name)
}
