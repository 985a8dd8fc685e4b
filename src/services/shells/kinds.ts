import type { ShellKindName } from '../../shared/shell.ts'
import { cygwin, msys } from './cygwin-family.ts'
import type { ShellKind } from './kind.ts'
import { nativeBash, zsh } from './native.ts'
import { wsl } from './wsl.ts'

export const SHELL_KINDS: Readonly<Record<ShellKindName, ShellKind>> = {
  'git-bash': msys,
  msys2: msys,
  cygwin,
  bash: nativeBash,
  zsh,
  wsl,
}
