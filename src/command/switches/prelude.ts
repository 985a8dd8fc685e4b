import { withoutComments } from '../script.ts'
import argumentsFile from './arguments.sh'
import cmdFile from './cmd.sh'
import findFile from './find.sh'
import { LAUNCHERS, REMOTE_PROGRAMS, TAKE_SWITCHES } from './programs.ts'
import runAshFile from './run-ash.sh'
import runFile from './run.sh'

const PATTERNS: Record<string, string[]> = {
  LAUNCHERS: [...LAUNCHERS.keys()],
  LAUNCHER_OPTIONS: [...LAUNCHERS].flatMap(([name, options]) => options.map((option) => `${name}:${option}`)),
  TAKE_SWITCHES,
  REMOTE_PROGRAMS,
}

const LIBRARY = compact(runFile + findFile + argumentsFile + cmdFile).replace(
  /^([A-Z_]+)\)/gm,
  (_, name: string) => `${PATTERNS[name]?.join('|')})`,
)

/** Defines the library once in a shell, where `set -a` must not export it. It never fails. */
export const MSYS_PRELUDE = `function __dsh_load { local -; builtin set +a\n${LIBRARY}}
{ builtin declare -f +t __dsh_fit || __dsh_load; builtin unset -f __dsh_load; __dsh_export_spared_variables; } 2>&- || :`

/** For the shell's set-up: ash reads a request a byte at a time, and a waiting shell has the time. */
export const ASH_LIBRARY = compact(runAshFile + cmdFile)

function compact(code: string): string {
  return withoutComments(code).replace(/^ +/gm, '')
}
