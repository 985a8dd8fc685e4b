export const RUN_SHELL_TOOL = 'run_shell'

export type RanOn = 'host' | 'direct (unsandboxed)'

/** The presentation metadata of a `run_shell` result, which the command card reads. */
export interface RunShellMeta {
  cwd: string
  shell: string
  shellPath: string
  ranOn: RanOn
  /** The longer explanation of `ranOn`, for people. */
  note: { en: string; zh: string }
  exitCode: number | null
  signal: string | null
  /** Set when the command is still running. */
  jobId?: string
}
