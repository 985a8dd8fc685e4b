import type { ShellKind } from './kind.ts'
import { LANGUAGES } from './language.ts'

/** Node's stdin pipe is a socket, and without `--norc` bash takes that for a remote login and reads ~/.bashrc. */
export const NO_START_UP_FILES = ['--noprofile', '--norc']

export const nativeBash: ShellKind = {
  toolName: 'bash',
  language: LANGUAGES.bash,
  canBeConfined: true,
  alwaysLoadsProfile: false,
  needsInteractiveLogin: true,
  // MinGit's bash is called sh.exe, which puts it in POSIX mode.
  setUp: ({ path }) => (/[\\/]sh(\.exe)?$/i.test(path) ? 'set +o posix' : undefined),
  argv: (shell, script) => [shell.path, ...NO_START_UP_FILES, '-c', script, 'bash'],
}

export const zsh: ShellKind = {
  toolName: 'zsh',
  language: LANGUAGES.zsh,
  canBeConfined: true,
  alwaysLoadsProfile: true,
  needsInteractiveLogin: true,
  argv: (shell, script) => [shell.path, '-f', '-c', script, 'zsh'],
  essentials: 'This is zsh, not bash: quote globs that may not match; unquoted variables are not split into words.',
  guidance: 'In zsh, arrays start at 1, and `status` and `path` are special variables: do not assign to them.',
}
