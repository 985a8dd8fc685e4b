import type { Environment, Machine } from '../../base/machine.ts'
import type { Target } from '../../command/pass.ts'
import type { Shell, ShellKindName } from '../../shared/shell.ts'
import { busybox, busyboxFor } from './busybox.ts'
import { cygwin, gitBash, msys2 } from './cygwin-family.ts'
import type { ShellKind } from './kind.ts'
import { nativeBash, zsh } from './native.ts'
import { wsl } from './wsl.ts'

export const SHELL_KINDS: Readonly<Record<ShellKindName, ShellKind>> = {
  'git-bash': gitBash,
  msys2,
  cygwin,
  bash: nativeBash,
  zsh,
  wsl,
  busybox,
}

const NOT_INHERITED = {
  // Each of these would make the shell run other code before ours, or read ours in another way.
  ...Object.fromEntries(['BASH_ENV', 'SHELLOPTS', 'BASHOPTS'].map((name) => [name, undefined])),
  // The host's scrub takes GIT_CONFIG_KEY_n, and git fails on a count without its keys.
  GIT_CONFIG_COUNT: undefined,
}

export function kindOf(shell: Shell): ShellKind {
  return shell.kind === 'busybox' ? busyboxFor(shell) : SHELL_KINDS[shell.kind]
}

export function targetOf(shell: Shell): Pick<Target, 'language' | 'windows'> {
  const { language, windows } = kindOf(shell)
  return { language: language.name, windows }
}

/** Laid over DSH's own environment. `undefined` removes a name. */
export function startingEnvironment(shell: Shell, machine: Machine): Environment {
  return { ...kindOf(shell).environment?.(shell, machine), ...NOT_INHERITED, ...withoutNoglob(machine) }
}

/** With that option, MSYS2 and Cygwin misread the quotes in our script's command line. */
function withoutNoglob(machine: Machine): Environment {
  const options = ['MSYS', 'CYGWIN'].map((name) => [name, machine.variable(name) ?? ''] as const)
  const affected = options.filter(([, value]) => /\bnoglob\b/i.test(value))
  return Object.fromEntries(affected.map(([name, value]) => [name, value.replace(/\bnoglob\b\S*/gi, '').trim()]))
}
