import type { ToolFailures } from '../records.ts'
import type { Failure } from './verdict.ts'

export const FAILURES_TO_DISABLE = 3

/** A tool's record after one more failure, or nothing if this one does not count. */
export function afterFailure(
  tool: string,
  before: ToolFailures | undefined,
  { cause, complaint, input }: Failure,
  hasWorked: boolean,
): ToolFailures | undefined {
  // DSH itself saw these. Any other is the tool's own word, which may be about the input after all.
  const isCertain = cause === 'broken' || cause === 'timeout' || cause === 'result'
  const goesOn = before !== undefined && before.complaint === complaint
  const isSameCall = goesOn && input !== undefined && input === before.input
  if (before?.disabled || isSameCall || (hasWorked && !isCertain)) return undefined
  const inARow = goesOn ? before.inARow + 1 : 1
  const disabled = cause === 'broken' || inARow >= FAILURES_TO_DISABLE
  return { tool, inARow, disabled, cause, ...(complaint && { complaint }), ...(input && { input }) }
}
