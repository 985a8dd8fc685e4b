// A file in a code page reads as clean text, so the model cannot see why its patterns do not match.
import type { SimpleCall } from '../pass.ts'
import { isUnixTool } from '../switches/programs.ts'
import { isBuiltin } from '../words.ts'
import type { Hint } from './hint.ts'
import { allCalls, isPrinter } from './reading.ts'

/** What a binary file decodes to. */
const BINARY = /[\0\ufffd]/

export const CODE_PAGES: readonly Hint[] = [
  {
    when: ({ codePage, stdout, analysis }) =>
      codePage && !BINARY.test(stdout) && allCalls(analysis).some(isPrinter) && allCalls(analysis).every(keepsEncoding),
    advice: (_, { codePage }) =>
      `that file is in ${codePage} and was decoded for you. Text outside ASCII in a command is UTF-8, so it will not match there and must not be written there: go through \`iconv -f ${codePage} -t utf-8 FILE\`, and convert back`,
  },
]

/** Any other program may print in the code page itself. */
function keepsEncoding(call: SimpleCall): boolean {
  const { program = '' } = call
  if (/^(?:iconv|findstr|more|source|\.)$/.test(program)) return false
  return isPrinter(call) || isUnixTool(program) || isBuiltin(program) || program === 'find'
}
