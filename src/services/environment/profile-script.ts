import { quote } from '../command/quote.ts'
import type { Language } from '../run/protocol.ts'

const PRINT_EXPORTS: Record<Language, string> = {
  bash: `set +euvx; IFS=$'\\n'; for name in $(builtin compgen -e); do builtin printf '%s=%s\\0' "$name" "\${!name}"; done`,
  zsh: `emulate -R zsh; for name in \${(k)parameters[(R)*export*]}; do builtin printf '%s=%s\\0' $name "\${(P)name}"; done`,
}

/** The host's own rule for secrets. */
export const SECRET_NAME = /KEY|PASSWORD|SECRET|TOKEN/i
/** These describe the capturing shell, or would make a later one run code or change its options. */
const NOT_CARRIED =
  /^(DSH_.*|_|PWD|OLDPWD|SHLVL|PS[0-4]|PROMPT.*|R?PS1|HISTFILE|TMOUT|BASH_.*|BASHOPTS|SHELLOPTS|POSIXLY_CORRECT|IFS|GIT_CONFIG_COUNT|E?UID|PPID)$/

export interface ProfileCapture {
  /** Absent if the profile kept the shell from finishing. */
  variables?: Record<string, string>
  /** What the profile printed. */
  banner: string
}

/** Prints the exported variables before and after a login, each part behind `separator`. */
export function captureScript(
  language: Language,
  shellPath: string,
  isInteractive: boolean,
  separator: string,
): string {
  const print = `builtin printf %s ${separator}; ${PRINT_EXPORTS[language]}; builtin printf %s ${separator}`
  const program = language === 'bash' ? '"$BASH"' : quote(shellPath)
  // Without the first, MSYS2's profile would throw Windows' PATH away.
  const login = `MSYS2_PATH_TYPE=\${MSYS2_PATH_TYPE:-inherit} ${program} -l ${isInteractive ? '-i +m' : ''}`
  return `${print}; ${login} -c ${quote(`unset HISTFILE; ${print}`)}`
}

export function readCapture(stdout: string, separator: string): ProfileCapture {
  const [, before = '', banner = '', after, farewell] = stdout.split(separator)
  if (after === undefined || farewell === undefined) return { banner }
  const unchanged = new Set(before.split('\0'))
  const entries = after
    .split('\0')
    .filter((entry) => !unchanged.has(entry))
    .map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)] as const)
    .filter(([name]) => !SECRET_NAME.test(name) && !NOT_CARRIED.test(name))
  return { variables: Object.fromEntries(entries), banner }
}
