import type { Shell } from '../../shared/shell.ts'
import type { FileSystem } from '../system/file-system.ts'
import type { Environment, Machine } from '../system/machine.ts'

/** All that differs between the shells that we run. */
export interface ShellKind {
  /** The language of its commands, which is also the tool's name. */
  language: 'bash' | 'zsh'
  /** `cygwin` is the runtime of MSYS2 and Git Bash too. */
  runtime: 'native' | 'cygwin' | 'wsl'
  canBeConfined: boolean
  alwaysLoadsProfile: boolean
  /** MSYS2's runtime rewrites arguments that look like paths on their way to Windows programs. */
  convertsArguments: boolean
  /** What starts it so that it runs `script`, a line of our own, and reads no start-up file. */
  argv(shell: Shell, script: string): string[]
  /** What it needs in its environment to find its own tools. */
  environment?(shell: Shell, machine: Machine, files: FileSystem): Environment
  /** For the tool's description: the minimal preset shows the model nothing else. */
  essentials?: string
  /** For the system prompt. */
  guidance?: string
}
