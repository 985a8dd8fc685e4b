import { HABITS } from './habits.ts'
import type { Failure, Hint } from './hint.ts'
import { WRONG_PROGRAMS } from './programs.ts'
import { SANDBOXED_SHELL } from './sandboxed-shell.ts'

/** The one table of evidence and advice. The first row that applies gives the note. */
const HINTS: readonly Hint[] = [...WRONG_PROGRAMS, ...SANDBOXED_SHELL, ...HABITS]

/** How much of the command and of each stream is searched. */
export const EVIDENCE_LENGTH = 8000

/** One line that says what to write, if the failure has a known cause. */
export function hintFor(failure: Failure): string | undefined {
  const command = failure.command.slice(0, EVIDENCE_LENGTH)
  for (const hint of HINTS) {
    if (hint.when?.(failure) === false) continue
    const inCommand = hint.command ? hint.command.exec(command) : []
    const match = inCommand && (hint.output ? hint.output.exec(failure.output) : inCommand)
    const advice = match && (typeof hint.advice === 'string' ? hint.advice : hint.advice(match, failure))
    if (advice) return advice
  }
  return undefined
}
