// ash reads a request a byte at a time, so a text is sent only the functions that it needs.
import { withCasedLetters } from '../applets/letter-case.ts'
import lostCrFile from '../applets/lost-cr.sh'
import callsFile from '../ash-calls.sh'
import { definitionsIn, reachedFrom } from '../script.ts'
import arraysFile from './arrays.sh'
import builtinsFile from './builtins.sh'
import printfFile from './printf.sh'
import scriptsFile from './scripts.sh'
import textFile from './text.sh'

const FUNCTIONS = definitionsIn(
  callsFile + lostCrFile + withCasedLetters(textFile) + arraysFile + builtinsFile + printfFile + scriptsFile,
)

/** The definitions of the functions that this code calls, and of those that they call. */
export function functionsFor(code: string): string[] {
  return reachedFrom(code, FUNCTIONS)
}
