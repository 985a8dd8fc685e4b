import type { Named } from '../base/injection.ts'
import { isWider } from '../shared/modes.ts'

/** Where a persistent shell's last command left it. */
export interface LastDirectory {
  /** As the shell spells it. */
  path: string
  /** The conversation's own directory at that time. */
  base: string
  /** The sandbox mode of that command. */
  mode?: string
  /** The model may expect another folder: the record is damaged, or is that of a fork's source. */
  isUncertain?: boolean
}

/** Outlasts the shell, a reload of the plugin and a resume. */
export interface DirectoryMemory {
  read(): LastDirectory | undefined
  write(last: LastDirectory | undefined): void
}

export const DIRECTORY_MEMORY: Named<DirectoryMemory> = 'directory memory'

/** A folder that a confined command chose does not simply serve a call with wider rights. */
export function mayInherit(last: LastDirectory, mode: string | undefined): boolean {
  return !last.isUncertain && !(mode && last.mode && isWider(mode, last.mode))
}

export function notRunError(reason: string): Error {
  return new Error(`${reason}. Nothing was run; repeat the command, with a cd if it needs one.`)
}
