/** `ended` is the command's own end, and `given-up` a pattern that was too slow. */
export const WAIT_ENDINGS = ['matched', 'timeout', 'steered', 'ended', 'given-up', 'cancelled'] as const
export type WaitEnding = (typeof WAIT_ENDINGS)[number]

/** What a card shows of a call besides its arguments and output. A command can print anything, but cannot write these. */
export interface CallFacts {
  /** Where the command started. */
  cwd?: string
  /** The label of the shell that ran it. */
  shell?: string
  unsandboxed?: boolean
  /** The job that the command became. */
  jobId?: string
  /** For `job_input`: the call that started its job. DSH 0.1 uses a job's id again after a restart. */
  jobCall?: string
  /** Both are there once the command has ended, and both null if it never ran. */
  exitCode?: number | null
  signal?: string | null
  timedOut?: boolean
  /** By the user or the model, whatever its exit code. */
  stopped?: boolean
  wait?: WaitEnding
}

const TYPES: Record<string, string | undefined> = {
  cwd: 'string',
  shell: 'string',
  unsandboxed: 'boolean',
  jobId: 'string',
  jobCall: 'string',
  exitCode: 'number',
  signal: 'string',
  timedOut: 'boolean',
  stopped: 'boolean',
}

/** From a result's metadata or a stored record, which another tool or release may have written. */
export function readFacts(unchecked: unknown): CallFacts {
  const isSound = ([name, value]: [string, unknown]): boolean =>
    typeof value === TYPES[name] ||
    (value === null && (name === 'exitCode' || name === 'signal')) ||
    (name === 'wait' && WAIT_ENDINGS.some((ending) => ending === value))
  return Object.fromEntries(Object.entries(Object(unchecked)).filter(isSound))
}
