/** What a card shows of a call besides its arguments and output. A command can print anything, but cannot write these. */
export interface CallFacts {
  /** Where the command started. */
  cwd?: string
  unsandboxed?: boolean
  /** The job that the command became. */
  jobId?: string
  /** Both are there once the command has ended, and both null if it never ran. */
  exitCode?: number | null
  signal?: string | null
  timedOut?: boolean
  /** By the user. */
  stopped?: boolean
  /** Only while it lasts, so never in a result's metadata. */
  activity?: 'awaiting-approval' | 'running'
}

const TYPES = {
  cwd: 'string',
  unsandboxed: 'boolean',
  jobId: 'string',
  exitCode: 'number',
  signal: 'string',
  timedOut: 'boolean',
  stopped: 'boolean',
} as const

/** From a result's metadata or a stored record, which another tool or release may have written. */
export function readFacts(unchecked: unknown): CallFacts {
  const isSound = ([name, value]: [string, unknown]): boolean =>
    typeof value === TYPES[name as keyof typeof TYPES] || (value === null && (name === 'exitCode' || name === 'signal'))
  return Object.fromEntries(Object.entries(Object(unchecked)).filter(isSound))
}
