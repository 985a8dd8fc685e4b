// ash reads a request a byte at a time, so a text is sent only the functions that it needs.
import { library } from '../script.ts'
import builtinsFile from './builtins.sh'
import scriptsFile from './scripts.sh'
import textFile from './text.sh'

const FUNCTIONS = new Map(
  library(textFile + builtinsFile + scriptsFile)
    .split(/^(?=function )/m)
    .map((code) => [/\w+(?= \{)/.exec(code)?.[0] ?? '', code.trim()]),
)

/** The definitions of the functions that this code calls, and of those that they call. */
export function functionsFor(code: string): string[] {
  const namesIn = (text: string): string[] => text.match(/\b__dsh_\w+/g) ?? []
  const names = new Set(namesIn(code))
  for (const name of names) for (const next of namesIn(FUNCTIONS.get(name) ?? '')) names.add(next)
  return [...names].flatMap((name) => FUNCTIONS.get(name) ?? [])
}
