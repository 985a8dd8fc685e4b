// ash reads a request a byte at a time, so a text is sent only the functions that it needs.
import callsFile from '../ash-calls.sh'
import { definitionsIn, reachedFrom } from '../script.ts'
import arraysFile from './arrays.sh'
import builtinsFile from './builtins.sh'
import scriptsFile from './scripts.sh'
import textFile from './text.sh'

const FUNCTIONS = definitionsIn(callsFile + textFile + arraysFile + builtinsFile + scriptsFile)

/** The definitions of the functions that this code calls, and of those that they call. */
export function functionsFor(code: string): string[] {
  return reachedFrom(code, FUNCTIONS)
}
