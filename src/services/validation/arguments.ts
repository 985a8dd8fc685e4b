import { isRecord, messageOf } from '../../base/unknown.ts'
import { ESCALATION_TARGETS } from '../../shared/modes.ts'
import { refuseBorrowed } from './borrowed.ts'

export const MAX_COMMAND_BYTES = 1024 * 1024
/** Windows' limit, which is the highest. */
const MAX_WORKDIR_LENGTH = 32_767
const MAX_PATTERN_LENGTH = 1000
/** How other languages ask for flags. `m` is always on. */
const LEADING_FLAGS = /^\(\?([ims]+)\)/
/** Without a flag, `/api/` is more likely a path. */
const CASELESS_LITERAL = /^\/(.+)\/i$/s

export interface EscalationRequest {
  mode: string
  /** Empty if none was given, which will do where the mode is not wider. */
  justification: string
}

export interface CommandArguments {
  command: string
  workdir?: string
  timeoutMs?: number
  /** Also set by `interactive`. */
  inBackground: boolean
  isInteractive?: boolean
  waitFor?: RegExp
  escalation?: EscalationRequest
}

export interface InputArguments {
  jobId: string
  text: string
  eof: boolean
  waitFor: RegExp | undefined
  timeoutMs: number | undefined
}

/** DSH checks nothing for a plain tool definition. `parameters` names those that this tool has. */
export function checkArguments(args: unknown, parameters: readonly string[]): CommandArguments {
  if (!isRecord(args)) throw new Error('invalid arguments: expected an object')
  refuseBorrowed(args, parameters)
  const command = checkCommand(args.command)
  if (parameters.includes('description') && !isText(args.description)) {
    throw new Error('invalid description: expected a non-empty string')
  }
  // Ignoring one of these would run the command somewhere, or in some way, that was not asked for.
  const unavailable = ['workdir', 'run_in_background', 'interactive', 'wait_for', 'sandbox_permissions'].find(
    (name) => args[name] && !isAbsent(args[name]) && !parameters.includes(name),
  )
  if (unavailable) throw new Error(`${unavailable} is not available to this agent`)
  const isInteractive = checkFlag('interactive', args.interactive)
  return {
    command,
    workdir: checkWorkdir(args.workdir),
    timeoutMs: parameters.includes('timeoutMs') ? checkTimeout('timeoutMs', args.timeoutMs) : undefined,
    inBackground: checkFlag('run_in_background', args.run_in_background) || isInteractive,
    isInteractive,
    waitFor: checkPattern(args.wait_for),
    escalation: checkEscalation(args.sandbox_permissions, args.justification),
  }
}

/** The arguments of `job_input`. */
export function checkInputArguments(args: unknown): InputArguments {
  if (!isRecord(args)) throw new Error('invalid arguments: expected an object')
  const { job_id: jobId, text, eof, wait_for: waitFor, timeout_ms, timeoutMs, ...others } = args
  // Ignoring `input` or `stdin` would wait for an answer to something that was never typed.
  const unknown = Object.keys(others).find((name) => name !== 'description' && others[name])
  if (unknown)
    throw new Error(`job_input has no parameter ${unknown}; it takes job_id, text, eof, wait_for and timeout_ms`)
  if (typeof jobId !== 'string' || jobId.trim() === '') throw new Error('invalid job_id: expected a non-empty string')
  if (typeof (text ?? '') !== 'string') throw new Error('invalid text: expected a string, such as "1\\n"')
  return {
    jobId: jobId.trim(),
    text: String(text ?? ''),
    eof: checkFlag('eof', eof),
    waitFor: checkPattern(waitFor),
    // DSH's job tools spell it one way, and its shell tools the other.
    timeoutMs: checkTimeout('timeout_ms', timeout_ms ?? timeoutMs),
  }
}

function checkCommand(command: unknown): string {
  if (!isText(command)) throw new Error('invalid command: expected a non-empty string')
  const bytes = Buffer.byteLength(command)
  if (bytes > MAX_COMMAND_BYTES) {
    throw new Error(
      `invalid command: it is ${bytes} bytes and the limit is ${MAX_COMMAND_BYTES}; write long content to a file with the write tool`,
    )
  }
  if (command.includes('\0'))
    throw new Error("invalid command: a shell cannot take a NUL character; write printf '\\0' to produce one")
  return command
}

function checkWorkdir(workdir: unknown): string | undefined {
  if (isAbsent(workdir)) return undefined
  if (typeof workdir !== 'string' || workdir.length > MAX_WORKDIR_LENGTH || workdir.includes('\0'))
    throw new Error(`invalid workdir: expected a path, got ${shown(workdir)}`)
  return workdir
}

function checkTimeout(name: string, timeoutMs: unknown): number | undefined {
  if (isAbsent(timeoutMs)) return undefined
  if (typeof timeoutMs === 'number' && Number.isFinite(timeoutMs) && timeoutMs > 0) return timeoutMs
  throw new Error(`invalid ${name}: expected a positive number, got ${shown(timeoutMs)}`)
}

function checkFlag(name: string, flag: unknown): boolean {
  if (isAbsent(flag) || typeof flag === 'boolean') return flag === true
  throw new Error(`invalid ${name}: expected true or false, got ${shown(flag)}`)
}

/** `wait_for`, compiled. Only a worker may run it: see jobs/output-watch.ts. */
function checkPattern(pattern: unknown): RegExp | undefined {
  if (pattern === undefined || pattern === null || pattern === '') return undefined
  if (typeof pattern !== 'string' || pattern.length > MAX_PATTERN_LENGTH)
    throw new Error(`invalid wait_for: expected a regular expression of at most ${MAX_PATTERN_LENGTH} characters`)
  // JavaScript would take this for a list of letters, and the wait would run to its timeout.
  const posixClass = /\[:(?:alnum|alpha|blank|digit|lower|print|punct|space|upper|xdigit):\]/.exec(pattern)?.[0]
  if (posixClass) throw new Error(`invalid wait_for: JavaScript has no ${posixClass}; write \\d, \\s, \\w or a range`)
  // Unicode mode only where it is needed, since it refuses harmless escapes such as `\:`.
  const unicode = /\\[pPu]\{/.test(pattern) ? 'u' : ''
  const source = pattern.replace(CASELESS_LITERAL, '(?i)$1')
  const flags = new Set(`gm${unicode}${LEADING_FLAGS.exec(source)?.[1] ?? ''}`)
  try {
    return new RegExp(source.replace(LEADING_FLAGS, ''), [...flags].join(''))
  } catch (error) {
    const cause = messageOf(error).split(': ').at(-1)
    throw new Error(`invalid wait_for: ${JSON.stringify(pattern)} is not a JavaScript regular expression (${cause})`, {
      cause: error,
    })
  }
}

function checkEscalation(mode: unknown, justification: unknown): EscalationRequest | undefined {
  if (isAbsent(mode)) {
    if (isAbsent(justification)) return undefined
    throw new Error('invalid escalation: justification is only valid together with sandbox_permissions')
  }
  if (typeof mode !== 'string' || !ESCALATION_TARGETS.includes(mode)) {
    throw new Error(`invalid sandbox_permissions: expected ${ESCALATION_TARGETS.join(' or ')}, got ${shown(mode)}`)
  }
  if (isAbsent(justification)) return { mode, justification: '' }
  if (!isText(justification)) throw new Error('invalid justification: expected a non-empty sentence')
  return { mode, justification }
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== ''
}

/** Models fill an optional argument that they do not need with null or an empty string. */
function isAbsent(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '')
}

function shown(value: unknown): string {
  return JSON.stringify(value).slice(0, 80)
}
