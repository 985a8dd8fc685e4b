import type { Reason } from './reason.ts'

export const SHELL_KIND_NAMES = ['git-bash', 'msys2', 'cygwin', 'bash', 'zsh', 'wsl', 'busybox'] as const
export type ShellKindName = (typeof SHELL_KIND_NAMES)[number]

/** A shell that passed validation. */
export interface Shell {
  kind: ShellKindName
  /** The program to start, as the operating system spells it. For WSL that is `wsl.exe`. */
  path: string
  /** The folder that the shell calls `/`. Empty for WSL. */
  root: string
  /** WSL only; absent means the default distribution. */
  distribution?: string
}

export type ShellCheck = { ok: true; shell: Shell } | { ok: false; reason: Reason }

export const SHELL_LABELS: Readonly<Record<ShellKindName, string>> = {
  'git-bash': 'Git Bash',
  msys2: 'MSYS2 bash',
  cygwin: 'Cygwin bash',
  bash: 'bash',
  zsh: 'zsh',
  wsl: 'WSL bash',
  busybox: 'BusyBox',
}

export function describeShell({ kind, distribution, path }: Shell): string {
  return `${SHELL_LABELS[kind]} (${distribution ?? path})`
}
