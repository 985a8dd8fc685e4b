import { readScripts, type Script } from '../../command/script.ts'
import ashFile from '../scripts/ash.sh'
import bashFile from '../scripts/bash.sh'
import zshFile from '../scripts/zsh.zsh'

export type LanguageName = 'bash' | 'zsh' | 'busybox'

/** The functions that every language's file in scripts/ has. bash.sh explains each. */
type ScriptName =
  | 'fresh_shell'
  | 'fresh_request'
  | 'persistent_shell'
  | 'persistent_request'
  | 'epilogue'
  | 'open_frame'
  | 'open_channel'
  | 'take_command'
  | 'relay'
  | 'print_exports'
  | 'capture_login'
  | 'print_version'

/** A language has these only if it needs them. */
type OptionalScriptName =
  | 'run_and_report'
  | 'probe_sandbox'
  | 'write_outside'
  | 'on_interrupt'
  | 'on_error'
  | 'on_exit'
  | 'leave_loops'
  | 'outside_loops'
  | 'renew_shell'
  | 'restore_state'

/** What several kinds of shell can share: how their program is recognised, and how we speak to it. */
export interface Language {
  /** The program's name. */
  name: LanguageName
  title: string
  /** Text that the program's file holds. */
  signature: string
  /** On Windows it is part of Git, MSYS2 or Cygwin, or else one file that needs no other. */
  onWindows?: 'in-install' | 'alone'
  /** Set where the program acts by the name that it is started under. */
  fileName?: RegExp
  /** What a login reads, under the home folder. */
  profileFiles: string[]
  /** Where its persistent shell keeps stdout and stderr. */
  heldPipes: Record<1 | 2, number>
  scripts: Record<ScriptName, Script> & Partial<Record<OptionalScriptName, Script>>
}

export const LANGUAGES: Readonly<Record<LanguageName, Language>> = {
  bash: {
    name: 'bash',
    title: 'GNU bash',
    signature: 'GNU bash',
    onWindows: 'in-install',
    profileFiles: ['.bash_profile', '.bash_login', '.profile', '.bashrc'],
    heldPipes: { 1: 45, 2: 46 },
    scripts: readScripts(bashFile),
  },
  zsh: {
    name: 'zsh',
    title: 'zsh',
    signature: 'ZSH_VERSION',
    profileFiles: ['.zshenv', '.zprofile', '.zshrc', '.zlogin', '.config/zsh'],
    heldPipes: { 1: 7, 2: 8 },
    scripts: readScripts(zshFile),
  },
  busybox: {
    name: 'busybox',
    title: 'BusyBox',
    signature: 'BusyBox v',
    onWindows: 'alone',
    fileName: /^busybox/i,
    profileFiles: ['.profile'],
    heldPipes: { 1: 98, 2: 99 },
    scripts: readScripts(ashFile),
  },
}
