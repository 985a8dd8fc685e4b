import { join, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Machine } from '../../base/machine.ts'
import { isRecord } from '../../base/unknown.ts'
import { PACKAGE_NAME } from '../../shared/names.ts'
import type { Words } from '../../shared/words.ts'
import { ConfigFiles, recordAt } from './config-files.ts'
import { composeRows, type Row } from './rows.ts'

const DEFAULT_PROFILE = 'web'
export const PATCH_FILE = 'cordis.patch.yml'

/** A DSH profile, as far as its files tell. */
export interface Profile {
  name: string
  folder: string
  exists: boolean
  /** What pnpm was told to install, by package. */
  dependencies: Record<string, unknown>
  bundles: unknown[]
  /** Without those of DSH's own bundles, which are not in the profile. */
  rows: Row[]
  /** What DSH 0.1's settings page saved, by namespace. */
  savedSettings: Record<string, unknown>
  /** One sentence for each file that could not be parsed. */
  faults: Words[]
}

/** Reads profiles without DSH, which may be the thing that does not start. */
export function profilesFolder(machine: Machine): string {
  return join(machine.dshHome, 'profiles')
}

export function profileNames(machine: Machine): string[] {
  const { files } = machine
  return (files.list(profilesFolder(machine)) ?? []).filter((name) =>
    files.stat(join(profilesFolder(machine), name, 'package.json')),
  )
}

/** Without a name, the profile that this plugin is installed in. */
export async function readProfile(machine: Machine, wanted?: string): Promise<Profile> {
  const name = wanted === undefined ? ownName(machine) : spelled(machine, wanted.trim())
  const [home, folder] = [machine.dshHome, join(profilesFolder(machine), name)]
  const config = await ConfigFiles.open(machine.files)
  const manifest = config.json(join(folder, 'package.json'))
  const listed = recordAt(manifest, 'dsh', 'profile').bundles
  const bundles = Array.isArray(listed) ? listed : []
  const bundlePatches = bundles.flatMap((bundle) => patchFilesOf(join(folder, 'node_modules', String(bundle)), config))
  const patches = [...bundlePatches, join(folder, PATCH_FILE), join(home, PATCH_FILE)]
  return {
    name,
    folder,
    exists: isRecord(manifest),
    dependencies: recordAt(manifest, 'dependencies'),
    bundles,
    rows: composeRows(patches.map((file) => config.yaml(file))),
    savedSettings: recordAt(config.yaml(join(home, 'settings.yaml'))),
    faults: config.faults,
  }
}

function spelled(machine: Machine, wanted: string): string {
  const names = profileNames(machine)
  return names.includes(wanted) ? wanted : (names.find((name) => name.toLowerCase() === wanted.toLowerCase()) ?? wanted)
}

/** `dsh plugin exec` runs in the profile's folder. Failing that, the profile that holds this file, or links to it. */
function ownName(machine: Machine): string {
  const { files } = machine
  const names = profileNames(machine)
  const holds = (path: string, ...folder: string[]): boolean => {
    const real = files.realPath(join(profilesFolder(machine), ...folder))
    return real !== undefined && `${files.realPath(path)}${sep}`.startsWith(`${real}${sep}`)
  }
  return (
    names.find((name) => holds(process.cwd(), name)) ??
    names.find((name) => holds(fileURLToPath(import.meta.url), name, 'node_modules', PACKAGE_NAME)) ??
    names.find((name) => files.stat(join(profilesFolder(machine), name, 'node_modules', PACKAGE_NAME))) ??
    DEFAULT_PROFILE
  )
}

/** A plugin's settings as DSH would give them: the settings page's over the row's `config:`. */
export function settingsOf(
  { rows, savedSettings }: Profile,
  packageName: string,
  namespace?: string,
): Record<string, unknown> {
  const row = rows.find(({ name }) => name === packageName)
  return { ...recordAt(row?.config), ...recordAt(savedSettings, namespace ?? String(row?.id)) }
}

function patchFilesOf(packageFolder: string, config: ConfigFiles): string[] {
  const { patch } = recordAt(config.json(join(packageFolder, 'package.json')), 'dsh', 'bundle')
  return [patch].flat().flatMap((file) => (typeof file === 'string' ? [join(packageFolder, file)] : []))
}
