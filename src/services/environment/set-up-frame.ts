import type { Shell } from '../../shared/shell.ts'
import { exportAll, frame } from '../run/protocol.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'

/** Nobody is there to quit a pager, close an editor or type a password, so these override the user's own. */
const NEVER_WAIT = exportAll({
  NO_COLOR: '1',
  TERM: 'dumb',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  MANPAGER: 'cat',
  EDITOR: 'true',
  VISUAL: 'true',
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
})

const WHERE_UNSET = { PYTHONIOENCODING: 'utf-8', WSL_UTF8: '1', TMPDIR: '/tmp' }

/** On Windows the shell shares DSH's console, where ssh would ask for a password that nobody sees. */
const WHERE_UNSET_ON_WINDOWS = { SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'force' }

/** What a shell does as soon as it starts, and so ahead of time when it is prestarted. */
export function setUpFrame(shell: Shell, platform: NodeJS.Platform, profileVariables: Record<string, string>): string {
  const defaults = { ...WHERE_UNSET, ...(SHELL_KINDS[shell.kind].runtime !== 'native' && WHERE_UNSET_ON_WINDOWS) }
  return frame([
    // MinGit's bash is called sh.exe, which puts it in POSIX mode.
    /[\\/]sh(\.exe)?$/i.test(shell.path) && shell.kind !== 'zsh' && 'set +o posix',
    exportAll(profileVariables),
    NEVER_WAIT,
    `export ${Object.entries(defaults)
      .map(([name, value]) => `${name}="\${${name}:-${value}}"`)
      .join(' ')}`,
    `[ -n "\${LC_ALL-}\${LC_CTYPE-}\${LANG-}" ] || export LANG=${platform === 'darwin' ? 'en_US' : 'C'}.UTF-8`,
  ])
}
