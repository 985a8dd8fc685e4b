import { isFullPath, pathKey, type Machine } from '../base/machine.ts'
import type { Registry } from '../services/discovery/registry.ts'

const USER = 'HKCU\\Environment'
const SYSTEM = 'HKLM\\SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment'

/** The folders that a new terminal would have on its PATH, and DSH has not: an installer has added them since. */
export function newFolders(registry: Registry, machine: Machine): string[] {
  const valueOf = (name: string): string | undefined =>
    machine.variable(name) ?? registry.text?.(USER, name) ?? registry.text?.(SYSTEM, name)
  const expand = (text: string): string => text.replace(/%([^%;]+)%/g, (whole, name: string) => valueOf(name) ?? whole)
  const known = new Set(foldersIn(machine.variable('PATH') ?? '').map((folder) => pathKey(folder, machine)))
  return [SYSTEM, USER]
    .flatMap((key) => foldersIn(expand(expand(registry.text?.(key, 'Path') ?? ''))))
    .filter((folder) => {
      const key = pathKey(folder, machine)
      return isFullPath(folder, machine) && !known.has(key) && known.add(key)
    })
}

function foldersIn(list: string): string[] {
  return list.split(';').map((entry) => entry.replaceAll('"', '').trim())
}
