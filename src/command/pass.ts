// What a pass over a command is given, and what it may answer.
import type { Command, CommandArgument, ParsedScript, Redirection, SyntaxNode } from 'unbash'
import type { Protection } from './guard/protection.ts'

/** Reads the model's own text through the analysis, and never another pass's output. It does no I/O. */
export type Pass = (analysis: Analysis, target: Target) => Findings | undefined

/** The facts of one piece of shell code, which is parsed once. */
export interface Analysis {
  text: string
  /** Code inside a command, and a script that it runs, each get an analysis of their own. */
  origin: 'command' | 'eval' | 'trap' | 'backticks' | 'child-shell' | 'script' | 'sourced'
  /** The code that holds this code. */
  outer?: Analysis
  /** Absent if the text could not be read, and the lists below are then empty. */
  script?: ParsedScript
  unread?: 'syntax-error' | 'too-large'
  /** Parents first. What is between backticks is in `inner`, and not here. */
  nodes: readonly SyntaxNode[]
  calls: readonly SimpleCall[]
  redirects: readonly Redirection[]
  /** The names of the functions that the text defines. */
  functions: ReadonlySet<string>
  /** The literal code in it. The engine runs the passes on each, and puts the result back. */
  inner: readonly InnerCode[]
  parentOf(node: SyntaxNode): SyntaxNode | undefined
}

export interface InnerCode {
  analysis: Analysis
  /** The words that spell it, the backticks, or the body of a heredoc. */
  places: readonly Range[]
  spelling: 'words' | 'backticks' | 'heredoc'
  /** The eval, trap or shell that is given it. */
  call?: SimpleCall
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
  /** Absent while `safetyGuard` is off, and where the text gives the guard nothing to judge. */
  protection?: Protection
  /** Folders that are on PATH in the Windows registry, but not yet on DSH's. */
  newFolders?: readonly string[]
  /** Takes a full Windows path. */
  exists?(path: string): boolean
  /** Whether the shell is started with such a function. */
  inheritsFunction?(name: string): boolean
}

export interface Findings {
  edits?: Edit[]
  /** Functions to put in front of calls. An earlier pass's stands first. */
  wrappers?: Wrapper[]
  /** Shell code of our own to run first. A piece that several findings have is sent once. */
  prelude?: string | string[]
  /** Set if that code, or an edit, may call `__dsh_tell` or `__dsh_fitted`. */
  needsChannel?: boolean
  /** For the model, with the result. */
  notes?: string[]
  /** Nothing is run. Each names the text, and says what to write instead. With no text, the advice is the whole message. */
  refusals?: { text: string; advice: string }[]
}

/** Where the program is known only at run time, the shell leaves the wrapper out for a builtin or a function. */
export interface Wrapper {
  call: SimpleCall
  name: string
  /** A shell function that is then given the program's name, and succeeds if the wrapper is wanted. */
  test?: string
  /** Set if the call may be copied to a shell without our functions, where the wrapper must vanish. */
  mayTravel?: boolean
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
  pieces: (string | Part)[]
}

export interface Part extends Range {
  /** Gives what stands there in the end, as when it has to be quoted. */
  spell?(edited: string): string
}
