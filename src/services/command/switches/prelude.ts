import type { CallAtRisk } from './calls.ts'
import { LIBRARY } from './library.ts'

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
    return `if ${applies}; then
function __dsh_rule:${program} { __dsh_rule=${rule ?? 'switches'} __dsh_relays=${Number(inBackground.has(program))}; }
builtin declare -F ${firstWord} >/dev/null || function ${firstWord} { ${UNTRACED}; __dsh_run ${firstWord} "$@"; }
fi`
  })
  // POSIX mode ends the shell over a function named `cmd.exe`.
  return `{ if [[ ! -o posix ]]; then\n${LIBRARY}\n${[...new Set(definitions)].join('\n')}\nfi; } 2>/dev/null`
}

/** Keeps the library out of a `set -x` trace, until the wrapper returns. */
const UNTRACED = '{ local -; set +ax; } 2>/dev/null'
