import { replace } from './edits.ts'
import type { Pass } from './pass.ts'
import { literalOf } from './words.ts'

/** MSYS2's bash drops the CR of a CRLF. */
const NUL = /^nul\r?$/i

/** Under MSYS2 and Cygwin, `2>nul` would make a file that Windows cannot delete. */
export const nul: Pass = ({ redirects }, { windows }) => {
  if (windows !== 'msys' && windows !== 'cygwin') return undefined
  const targets = redirects.flatMap((redirect) => (redirect.type === 'Redirect' && redirect.target) || [])
  return {
    edits: targets
      .filter((word) => NUL.test(literalOf(word) ?? ''))
      .map((word) => replace(word, /nul/i.test(word.text) ? word.text.replace(/nul/i, '/dev/null') : '/dev/null')),
  }
}
