import type { ShellKind } from './kind.ts'

/** Node's stdin pipe is a socket, and without `--norc` bash takes that for a remote login and reads ~/.bashrc. */
export const NO_START_UP_FILES = ['--noprofile', '--norc']

export const nativeBash: ShellKind = {
  language: 'bash',
  runtime: 'native',
  canBeConfined: true,
  alwaysLoadsProfile: false,
  convertsArguments: false,
  argv: (shell, script) => [shell.path, ...NO_START_UP_FILES, '-c', script, 'bash'],
}

export const zsh: ShellKind = {
  language: 'zsh',
  runtime: 'native',
  canBeConfined: true,
  alwaysLoadsProfile: true,
  convertsArguments: false,
  argv: (shell, script) => [shell.path, '-f', '-c', script, 'zsh'],
  essentials: 'This is zsh, not bash: quote globs that may not match; unquoted variables are not split into words.',
  guidance: 'In zsh, arrays start at 1, and `status` and `path` are special variables: do not assign to them.',
}
