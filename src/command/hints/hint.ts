/** A command that ended with an exit code other than 0, and what is known about where it ran. */
export interface Failure {
  command: string
  exitCode: number
  /** The end of stdout, and then that of stderr. */
  output: string
  /** Whether the shell works on Windows' own files and programs, which WSL does not. */
  isOnWindows: boolean
  /** Whether the shell numbers processes apart from Windows. */
  hasOwnPids?: boolean
  /** Whether the agent has DSH's `pwsh` tool. */
  hasPwsh: boolean
  isConfined: boolean
}

/** A row of the table. It applies when all of its evidence is there. Its patterns must run in linear time. */
export interface Hint {
  when?(failure: Failure): boolean
  command?: RegExp
  output?: RegExp
  /** One line. `match` is that of `output`, or else that of `command`. Undefined passes on to the next row. */
  advice: string | ((match: string[], failure: Failure) => string | undefined)
}
