import callsFile from '../ash-calls.sh'
import { LAUNCHER_PATTERNS } from '../launchers.ts'
import { library } from '../script.ts'
import argumentsFile from './arguments.sh'
import cmdFile from './cmd.sh'
import findFile from './find.sh'
import { REMOTE_PROGRAMS, TAKE_PATTERNS, TAKE_SWITCHES } from './programs.ts'
import runAshFile from './run-ash.sh'
import runFile from './run.sh'
import scriptsFile from './scripts.sh'

const LIBRARY = library(runFile + findFile + argumentsFile + cmdFile, {
  ...LAUNCHER_PATTERNS,
  TAKE_PATTERNS,
  TAKE_SWITCHES,
  REMOTE_PROGRAMS,
})

/** Defines the library once in a shell, where `set -a` must not export it. It never fails. */
export const MSYS_PRELUDE = `function __dsh_load { local -; builtin set +a\n${LIBRARY}}
{ builtin declare -f +t __dsh_fit || __dsh_load; builtin unset -f __dsh_load; __dsh_export_spared_variables; } 2>&- || :`

export const SCRIPTS_LIBRARY = library(scriptsFile)

/** For the shell's set-up: ash reads a request a byte at a time, and a waiting shell has the time. */
export const ASH_LIBRARY = library(callsFile + runAshFile + cmdFile)
