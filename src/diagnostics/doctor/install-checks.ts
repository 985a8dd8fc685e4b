import { join, sep } from 'node:path'
import type { Machine } from '../../base/machine.ts'
import { PACKAGE_NAME, ROW_ID } from '../../shared/names.ts'
import { DESKTOP_PROFILE, fail, howToInstall, info, ok, pasteable, warn, type Check } from './check.ts'
import { PATCH_FILE, profileNames, profilesFolder, type Profile } from './profiles.ts'

/** Whether DSH will load the plugin in this profile. */
export function installChecks(machine: Machine, profile: Profile): Check[] {
  const faults = profile.faults.map((fault) => fail('config-file', fault, 'Correct that file, then restart DSH.'))
  return [...faults, installed(machine, profile), ...link(machine, profile)]
}

function installed(machine: Machine, { name, folder, exists, dependencies, bundles, rows }: Profile): Check {
  const add = howToInstall(name, machine.isWindows)
  if (!exists) {
    const others = profileNames(machine).filter((other) => other !== name)
    const fix =
      others.length > 0
        ? `Give --profile one of: ${others.join(', ')}`
        : `Check DSH_HOME. Installing creates the profile. ${add}`
    return fail('install', `There is no profile "${name}" in ${profilesFolder(machine)}.`, fix)
  }
  if (
    !(PACKAGE_NAME in dependencies) ||
    !machine.files.stat(join(folder, 'node_modules', PACKAGE_NAME, 'package.json'))
  ) {
    return fail('install', `${PACKAGE_NAME} is not installed in the profile "${name}".`, add)
  }
  if (!bundles.includes(PACKAGE_NAME)) {
    const fix =
      name === DESKTOP_PROFILE
        ? `Turn ${PACKAGE_NAME} on under Plugins, in DSH Desktop.`
        : `Add "${PACKAGE_NAME}" to dsh.profile.bundles in ${join(folder, 'package.json')}, then restart DSH.`
    return fail('install', `${PACKAGE_NAME} is installed, but not among the bundles of the profile "${name}".`, fix)
  }
  if (rows.some(({ id, disabled }) => id === ROW_ID && disabled === true)) {
    const fix = `Remove "disabled: true" from the row ${ROW_ID} in ${join(folder, PATCH_FILE)} or ${join(machine.dshHome, PATCH_FILE)}.`
    return fail('install', `The plugin is disabled in the profile "${name}".`, fix)
  }
  return ok('install', `Installed in the profile "${name}", and among its bundles.`)
}

/** Installing from a folder leaves a link, which pnpm cannot replace on Windows. */
function link(machine: Machine, { folder, dependencies }: Profile): Check[] {
  const { files } = machine
  const modules = join(folder, 'node_modules')
  const path = join(modules, PACKAGE_NAME)
  if (!files.list(modules)?.includes(PACKAGE_NAME)) return []
  const target = files.realPath(path)
  if (target?.startsWith(`${files.realPath(modules)}${sep}`)) return []
  const { isWindows } = machine
  // Neither command follows the link. A recursive delete could, and would empty the folder behind it.
  const removal = `${isWindows ? 'in Command Prompt, rmdir' : 'unlink'} ${pasteable(path, isWindows)}`
  if (target && String(dependencies[PACKAGE_NAME]).startsWith('link:')) {
    return [info('link', `Linked to ${target}. Before installing a packed version, remove the link: ${removal}`)]
  }
  const message = `${path} is a leftover link to ${target ?? 'a folder that is gone'}, which can break an install.`
  return [(isWindows ? fail : warn)('link', message, `Remove only the link, then install again: ${removal}`)]
}
