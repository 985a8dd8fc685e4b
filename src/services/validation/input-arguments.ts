import { isRecord } from '../../base/unknown.ts'
import { checkFlag, checkTimeout } from './arguments.ts'
import { checkPattern } from './pattern.ts'

export interface InputArguments {
  jobId: string
  text: string
  eof: boolean
  waitFor: RegExp | undefined
  timeoutMs: number | undefined
}

/** The arguments of `job_input`. */
export function checkInputArguments(args: unknown): InputArguments {
  if (!isRecord(args)) throw new Error('invalid arguments: expected an object')
  const { job_id: jobId, text, eof, wait_for: waitFor, timeout_ms: timeoutMs, ...others } = args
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
    timeoutMs: checkTimeout('timeout_ms', timeoutMs),
  }
}
