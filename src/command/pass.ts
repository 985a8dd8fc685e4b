// What a pass over a command is given, and what it may answer.
import type { Command, CommandArgument, ParsedScript, Redirection, SyntaxNode } from 'unbash'

/** Reads the model's own text through the analysis, and never another pass's output. It does no I/O. */
export type Pass = (analysis: Analysis, target: Target) => Findings | undefined

/** The facts of one piece of shell code, which is parsed once. */
export interface Analysis {
  text: string
  /** Code inside a command, and a script that it runs, each get an analysis of their own. */
  origin: 'command' | 'eval' | 'trap' | 'backticks' | 'child-shell' | 'script' | 'sourced'
  /** Absent if the text could not be read, and the lists below are then empty. */
  script?: ParsedScript
  unread?: 'syntax-error' | 'too-large'
  /** Parents first. */
  nodes: readonly SyntaxNode[]
  calls: readonly SimpleCall[]
  redirects: readonly Redirection[]
  /** The names of the functions that the text defines. */
  functions: ReadonlySet<string>
  parentOf(node: SyntaxNode): SyntaxNode | undefined
}

/** A simple command with its launchers, such as `env A=1` or `xargs -0`, peeled off. */
export interface SimpleCall {
  node: Command
  launchers: readonly { name: string; args: readonly CommandArgument[] }[]
  /** The word that names the program. */
  name: CommandArgument
  /** `git` for `C:\Tools\Git.EXE`. Absent where it is known only at run time. */
  program?: string
  args: readonly CommandArgument[]
}

/** The shell that will run the text. */
export interface Target {
  language: 'bash' | 'zsh' | 'busybox'
  /** What stands between the shell and Windows' own files and programs, which WSL does not work on. */
  windows?: 'msys' | 'cygwin' | 'native'
  /** Whether the shell ends with the command. */
  isFresh: boolean
}

export interface Findings {
  edits?: Edit[]
  /** Functions to put in front of calls. An earlier pass's stands first. */
  wrappers?: { call: SimpleCall; name: string }[]
  /** Shell code of our own to run first. */
  prelude?: string
  /** Set if that code, or an edit, may call `__dsh_tell` or `__dsh_fitted`. */
  needsChannel?: boolean
  /** For the model, with the result. */
  notes?: string[]
  /** Nothing is run. Each names the text, and says what to write instead. */
  refusals?: { text: string; advice: string }[]
}

export interface Range {
  pos: number
  end: number
}

/**
 * What takes the place of a range of the text. A piece that is a range stands for that part of the text with every
 * other edit inside it made, so edits nest. Of two on the same range, the earlier pass's is the outer one.
 */
export interface Edit extends Range {
  pieces: (string | Range)[]
}
