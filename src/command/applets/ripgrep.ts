import { surround } from '../edits.ts'
import type { Pass } from '../pass.ts'
import { quote } from '../script.ts'

/** As an escape, because MSYS2 would take a slash for its root folder. */
export const SLASHES = '--path-separator=\\x2F'

/** On Windows ripgrep prints `src\a.js`, which `read` and xargs turn into `srca.js`. */
export const ripgrepSlashes: Pass = ({ calls, functions }, { windows }) => {
  if (!windows || functions.has('rg')) return undefined
  return { edits: calls.flatMap(({ program, name }) => (program === 'rg' ? surround(name, '', ` '${SLASHES}'`) : [])) }
}

/**
 * A statement for bash, zsh or ash that makes `rg` mean DSH's own ripgrep, unless the shell finds one already. `path` is
 * spelt as that shell spells it.
 */
export function offerRipgrep(path: string): string {
  const folder = /^(.*)\/rg(?:\.exe)?$/i.exec(path)?.[1]
  const separator = /^[a-z]:/i.test(path) ? ';' : ':'
  // A single-file build of DSH keeps it under another name, which PATH cannot give.
  const offer = folder ? `PATH=$PATH${quote(separator + folder)}` : `function rg { ${quote(path)} "$@"; }`
  return `command -v rg >/dev/null 2>&1 || ${offer}`
}
