import { withoutComments } from '../script.ts'
import type { CallAtRisk } from './calls.ts'
import library from './library.sh'

const LIBRARY = withoutComments(library)

/**
 * Bash that wraps these calls in functions. It defines nothing else but `__dsh_*` functions, and never fails.
 * The names go in unquoted, as bash demands of a function's name: `callsAtRisk` lets only harmless ones through.
 */
export function preludeFor(calls: CallAtRisk[], command: string): string {
  if (calls.length === 0) return ''
  const changesPath = /\bPATH\+?=/.test(command)
  const inBackground = new Set(calls.filter((call) => call.inBackground).map((call) => call.program))
  const definitions = calls.map(({ program, rule, firstWord }) => {
    // A wrapper for a missing program would make `command -v` find it.
    const mayAppear = changesPath || program.includes('/')
    const applies = rule ? (mayAppear ? ':' : `__dsh_is_installed ${program}`) : `__dsh_is_of_windows ${program}`
    return `if ${applies}; then __dsh_wrap ${program} ${rule ?? 'switches'} ${Number(inBackground.has(program))} ${firstWord}; fi`
  })
  // POSIX mode ends the shell over a function named `cmd.exe`.
  return `{ if [[ ! -o posix ]]; then\n${LIBRARY}\n${[...new Set(definitions)].join('\n')}\nfi; } 2>/dev/null`
}
