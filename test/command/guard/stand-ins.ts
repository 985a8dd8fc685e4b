import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const STAND_INS = ['rm', 'pkill', 'killall', 'taskkill', 'sudo', 'cmd', 'powershell']

/** A folder of programs that only print their name and arguments. */
export function writeStandIns(folder: string): string {
  mkdirSync(folder, { recursive: true })
  for (const name of STAND_INS) writeFileSync(join(folder, name), `#!/bin/sh\necho "ran ${name} $*"\n`, { mode: 0o755 })
  return folder
}

/** Every real program stays out of reach of a command that begins so: PATH has only the stand-ins. */
export const withOnly = (folder: string) => `PATH='${folder}'; hash -r`
