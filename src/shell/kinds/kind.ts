import type { Environment, Machine } from '../../base/machine.ts'
import type { Shell, ShellCheck } from '../../shared/shell.ts'
import type { Target } from '../../command/pass.ts'
import type { Language } from './language.ts'
import type { PathView, ShellAnswer } from '../paths/path-view.ts'

/** All that differs between the shells that we run. Code outside this folder reads these fields, and never a kind's name. */
export interface ShellKind {
  toolName: 'bash' | 'zsh'
  language: Language
  canBeConfined: boolean
  /** Whether the login profile is loaded whatever `loadProfile` says. */
  alwaysLoadsProfile: boolean
  /** nvm and conda set themselves up in files that only an interactive shell reads. */
  needsInteractiveLogin: boolean
  /** What starts it so that it runs `script`, a line of our own, and reads no start-up file. */
  argv(shell: Shell, script: string): string[]
  /** Tells the passes what stands between it and Windows. */
  windows?: Target['windows']
  /** What it needs in its environment to find its own tools. */
  environment?(shell: Shell, machine: Machine): Environment
  /** A statement that it runs as soon as it starts. */
  setUp?(shell: Shell): string | undefined
  /** For a kind that cannot be told by the content of its file. */
  check?(shell: Shell, machine: Machine): ShellCheck
  /** For a kind that spells paths in a way of its own. */
  pathView?(shell: Shell, machine: Machine, ask: (question: string) => ShellAnswer): PathView
  /** Set where the shell has a file system of its own, so that its `cd` takes no path of the operating system. */
  hasOwnFiles?: boolean
  /** When its processes can be ended only from inside, by a second shell. */
  killsFromInside?: 'always' | 'without-job-object'
  /** Set where a shell that is killed while its runtime starts can take other shells with it. */
  hasFragileStart?: boolean
  /** The signal that this exit code stands for, on Windows. */
  signalIn?(exitCode: number): string | undefined
  /** For the tool's description: the minimal preset shows the model nothing else. */
  essentials?: string
  /** For the system prompt. */
  guidance?: string
}
