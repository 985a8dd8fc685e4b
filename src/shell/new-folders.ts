import { isFullPath, pathKey, type Machine } from '../base/machine.ts'
import type { Registry } from '../base/registry.ts'

const VARIABLE = /%([^%;]+)%/g
const USER = 'HKCU\\Environment'
const SYSTEM = 'HKLM\\SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment'

/** The folders that a new terminal would have on its PATH, and DSH has not: an installer has added them since. */
export async function newFolders(registry: Registry, machine: Machine): Promise<string[]> {
  const read = (names: string[]): Promise<Record<string, string>[]> =>
    Promise.all([SYSTEM, USER].map((key) => registry.values(key, names)))
  const expand = async (text: string): Promise<string> => {
    const names = Array.from(text.matchAll(VARIABLE), ([, name = '']) => name)
    const [system, user] = await read(names.filter((name) => machine.variable(name) === undefined))
    return text.replace(
      VARIABLE,
      (whole, name: string) => machine.variable(name) ?? user?.[name] ?? system?.[name] ?? whole,
    )
  }
  const known = new Set(foldersIn(machine.variable('PATH') ?? '').map((folder) => pathKey(folder, machine)))
  const listed = (await read(['Path'])).map(({ Path = '' }) => Path).join(';')
  return foldersIn(await expand(await expand(listed))).filter((folder) => {
    const key = pathKey(folder, machine)
    return isFullPath(folder, machine) && !known.has(key) && known.add(key)
  })
}

function foldersIn(list: string): string[] {
  return list.split(';').map((entry) => entry.replaceAll('"', '').trim())
}
