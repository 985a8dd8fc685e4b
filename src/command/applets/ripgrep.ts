import { quote } from '../script.ts'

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
