import { isRecord } from '../../base/unknown.ts'
import { ESCALATION_TARGETS } from '../../shared/modes.ts'
import { refuseBorrowed } from './borrowed.ts'
import { checkPattern } from './pattern.ts'

export const MAX_COMMAND_BYTES = 1024 * 1024
/** Windows' limit, which is the highest. */
const MAX_WORKDIR_LENGTH = 32_767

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

export function checkTimeout(name: string, timeoutMs: unknown): number | undefined {
  if (isAbsent(timeoutMs)) return undefined
  if (typeof timeoutMs === 'number' && Number.isFinite(timeoutMs) && timeoutMs > 0) return timeoutMs
  throw new Error(`invalid ${name}: expected a positive number, got ${shown(timeoutMs)}`)
}

export function checkFlag(name: string, flag: unknown): boolean {
  if (isAbsent(flag) || typeof flag === 'boolean') return flag === true
  throw new Error(`invalid ${name}: expected true or false, got ${shown(flag)}`)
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
