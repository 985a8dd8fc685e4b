import type { JsonSchema, SandboxReport } from '../host/types.ts'
import type { ResultStream } from '../shell/output/command-output.ts'

export interface ForegroundValue {
  kind: 'foreground'
  cwd: string
  exitCode: number | null
  signal: string | null
  timedOut: boolean
  aborted: boolean
  /** Why the command was stopped from DSH's job list. */
  stopped?: string
  timeoutMs: number
  stdout: ResultStream
  stderr: ResultStream
  sandbox?: SandboxReport
  notes?: string[]
}

export interface PromotedValue {
  kind: 'promoted'
  cwd: string
  jobId: string
  /** How long the call waited. */
  timeoutMs: number
  output: string
  /** Present with `wait_for`. */
  matched?: boolean
}

export interface BackgroundValue {
  kind: 'background'
  cwd: string
  jobId: string
  notes?: string[]
}

/** The host's own fields, which PTC programs read. */
export type CommandValue = ForegroundValue | PromotedValue | BackgroundValue

type Fields = Record<string, JsonSchema>

const text = { type: 'string' }
const flag = { type: 'boolean' }
const number = { type: 'number' }
const notes = { type: 'array', items: text }
const stream = objectOf({ text, truncated: flag }, { spillPath: text, display: text })

/** `common` holds fields that every kind of result has besides its own. */
export function valueSchema(kinds: CommandValue['kind'][], common: Fields = {}): JsonSchema {
  const variant = (kind: string, required: Fields, optional?: Fields): JsonSchema =>
    objectOf({ kind: { type: 'string', const: kind }, cwd: text, ...required, ...common }, optional)
  const variants = {
    background: variant('background', { jobId: text }, { notes }),
    promoted: variant('promoted', { jobId: text, timeoutMs: number, output: text }, { matched: flag }),
    foreground: variant(
      'foreground',
      {
        exitCode: { oneOf: [{ type: 'integer' }, { type: 'null' }] },
        signal: { oneOf: [text, { type: 'null' }] },
        timedOut: flag,
        aborted: flag,
        timeoutMs: number,
        stdout: stream,
        stderr: stream,
      },
      {
        sandbox: objectOf({ mode: text, denied: flag }, { enforcement: text, runnerFailed: flag }),
        stopped: text,
        notes,
      },
    ),
  }
  // Cloned, because the host takes a schema for a tree and refuses one object in two places.
  return JSON.parse(JSON.stringify({ oneOf: kinds.map((kind) => variants[kind]) })) as JsonSchema
}

export function objectOf(required: Fields, optional: Fields = {}): JsonSchema {
  return {
    type: 'object',
    additionalProperties: false,
    properties: { ...required, ...optional },
    required: Object.keys(required),
  }
}
