import type { SyntaxNode } from 'unbash'
import type { Analysis, SimpleCall, Target } from '../pass.ts'

/** What is known of a command before it runs. */
export interface Planned extends Pick<Target, 'language' | 'windows' | 'isFresh'> {
  analysis: Analysis
  /** The sandbox mode, if it confines the command. */
  confinedTo?: string
  /** Whether the agent has DSH's `pwsh` tool. */
  hasPwsh?: boolean
  isInteractive?: boolean
  /** Who looks at the output while the command runs. */
  reader?: 'wait_for' | 'job'
}

/** A command that has ended. */
export interface Ended extends Planned {
  /** Null if it was killed. */
  exitCode: number | null
  /** The end of each stream. */
  stdout: string
  stderr: string
  /** Whether a line of stdout ended in CRLF. */
  hasCrlf?: boolean
  /** Set if some of stdout was decoded from this code page. */
  codePage?: string
  /** Whether the result has DSH's marker of a denied access. */
  isDenied?: boolean
  /** The names of DSH's variables that the command did not get. */
  withheld?(): string[]
  /** Set where the sandbox gave the shell an empty /tmp. It tells whether an earlier call or a file tool made that path. */
  wasInTemp?(path: string): boolean
}

/** What a row has found. `match` is that of its `output`. */
export interface Evidence {
  match: string[]
  call?: SimpleCall
  /** The code that holds the call or node. */
  analysis: Analysis
}

/** A row of a table. It applies when all of its evidence is there. Its patterns must run in linear time. */
export interface Hint<Facts = Ended> {
  when?(facts: Facts): unknown
  /** Some call in the command, or in the literal code inside it, passes this test. */
  call?(call: SimpleCall, analysis: Analysis, facts: Facts): unknown
  /** Or some node does. */
  node?(node: SyntaxNode, analysis: Analysis): unknown
  /** In what the programs said, and not in text that the command only printed. */
  output?: RegExp
  /** One line. Undefined passes on to the next row. */
  advice: string | ((evidence: Evidence, facts: Facts) => string | undefined)
}
