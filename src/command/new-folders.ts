import type { Pass, Target } from './pass.ts'
import { quote } from './script.ts'

const DRIVE_PREFIXES = { msys: '', cygwin: '/cygdrive' }

/** Finds a program that was installed after DSH started. The folders come last, so that no name comes to mean another. */
export const newFoldersOnPath: Pass = ({ origin }, { windows, newFolders = [] }) => {
  if (!windows || origin !== 'command') return undefined
  const separator = windows === 'native' ? ';' : ':'
  const prelude = newFolders.map((folder) => {
    const entry = quote(separator + (windows === 'native' ? folder : spelt(folder, windows)))
    return `case "${separator}\${PATH-}${separator}" in *${entry}"${separator}"*) ;; *) PATH=\${PATH-}${entry} ;; esac`
  })
  return { prelude }
}

/** A path of the operating system, as it goes on that shell's PATH. */
export function spelt(path: string, windows: Target['windows']): string {
  if (!windows) return path
  const slashed = path.replaceAll('\\', '/')
  if (windows === 'native') return slashed
  return slashed.replace(/^([a-z]):/i, (_, drive: string) => `${DRIVE_PREFIXES[windows]}/${drive.toLowerCase()}`)
}
