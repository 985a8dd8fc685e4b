import type { Pass } from './pass.ts'
import { quote } from './script.ts'

const DRIVE_PREFIXES = { msys: '', cygwin: '/cygdrive' }

/** Finds a program that was installed after DSH started. The folders come last, so that no name comes to mean another. */
export const newFoldersOnPath: Pass = ({ origin }, { windows, newFolders = [] }) => {
  if (!windows || origin !== 'command') return undefined
  const separator = windows === 'native' ? ';' : ':'
  const prelude = newFolders.map((folder) => {
    const entry = quote(separator + (windows === 'native' ? folder : toDriveForm(DRIVE_PREFIXES[windows], folder)))
    return `case "${separator}\${PATH-}${separator}" in *${entry}"${separator}"*) ;; *) PATH=\${PATH-}${entry} ;; esac`
  })
  return { prelude }
}

function toDriveForm(prefix: string, folder: string): string {
  return folder.replaceAll('\\', '/').replace(/^([a-z]):/i, (_, drive: string) => `${prefix}/${drive.toLowerCase()}`)
}
