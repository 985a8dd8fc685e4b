import { join, sep } from 'node:path'
import type { Machine } from '../../base/machine.ts'
import type { Check } from '../../shared/checks.ts'
import { PACKAGE_NAME, ROW_ID } from '../../shared/names.ts'
import { DESKTOP_PROFILE, fail, howToInstall, info, ok, pasteable, warn, words } from './check.ts'
import { PATCH_FILE, profileNames, profilesFolder, type Profile } from './profiles.ts'

/** Whether DSH will load the plugin in this profile. */
export function installChecks(machine: Machine, profile: Profile): Check[] {
  const faults = profile.faults.map((fault) =>
    fail('config-file', fault, words('Correct that file, then restart DSH.', '请改正该文件，然后重启 DSH。')),
  )
  return [...faults, installed(machine, profile), ...link(machine, profile)]
}

function installed(machine: Machine, { name, folder, exists, dependencies, bundles, rows }: Profile): Check {
  const add = howToInstall(name, machine.isWindows)
  if (!exists) {
    const others = profileNames(machine).filter((other) => other !== name)
    const fix =
      others.length > 0
        ? words(`Give --profile one of: ${others.join(', ')}`, `请把 --profile 设为以下之一：${others.join('、')}`)
        : words(
            `Check DSH_HOME. Installing creates the profile. ${add.en}`,
            `请检查 DSH_HOME。安装时会创建该 profile。${add.zh}`,
          )
    return fail(
      'install',
      words(
        `There is no profile "${name}" in ${profilesFolder(machine)}.`,
        `${profilesFolder(machine)} 中没有 profile "${name}"。`,
      ),
      fix,
    )
  }
  if (
    !(PACKAGE_NAME in dependencies) ||
    !machine.files.stat(join(folder, 'node_modules', PACKAGE_NAME, 'package.json'))
  ) {
    return fail(
      'install',
      words(
        `${PACKAGE_NAME} is not installed in the profile "${name}".`,
        `profile "${name}" 中没有安装 ${PACKAGE_NAME}。`,
      ),
      add,
    )
  }
  if (!bundles.includes(PACKAGE_NAME)) {
    const fix =
      name === DESKTOP_PROFILE
        ? words(
            `Turn ${PACKAGE_NAME} on under Plugins, in DSH Desktop.`,
            `请在 DSH Desktop 的插件页面启用 ${PACKAGE_NAME}。`,
          )
        : words(
            `Add "${PACKAGE_NAME}" to dsh.profile.bundles in ${join(folder, 'package.json')}, then restart DSH.`,
            `请把 "${PACKAGE_NAME}" 加入 ${join(folder, 'package.json')} 的 dsh.profile.bundles，然后重启 DSH。`,
          )
    return fail(
      'install',
      words(
        `${PACKAGE_NAME} is installed, but not among the bundles of the profile "${name}".`,
        `${PACKAGE_NAME} 已安装，但不在 profile "${name}" 的 bundles 中。`,
      ),
      fix,
    )
  }
  if (rows.some(({ id, disabled }) => id === ROW_ID && disabled === true)) {
    const [own, shared] = [join(folder, PATCH_FILE), join(machine.dshHome, PATCH_FILE)]
    const fix = words(
      `Remove "disabled: true" from the row ${ROW_ID} in ${own} or ${shared}.`,
      `请在 ${own} 或 ${shared} 中删除 ${ROW_ID} 的 "disabled: true"。`,
    )
    return fail(
      'install',
      words(`The plugin is disabled in the profile "${name}".`, `插件在 profile "${name}" 中已被停用。`),
      fix,
    )
  }
  return ok(
    'install',
    words(
      `Installed in the profile "${name}", and among its bundles.`,
      `已安装在 profile "${name}" 中，并已列入它的 bundles。`,
    ),
  )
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
  const command = `${isWindows ? 'rmdir' : 'unlink'} ${pasteable(path, isWindows)}`
  const removal = isWindows
    ? words(`in Command Prompt, ${command}`, `在命令提示符中运行 ${command}`)
    : words(command, command)
  if (target && String(dependencies[PACKAGE_NAME]).startsWith('link:')) {
    return [
      info(
        'link',
        words(
          `Linked to ${target}. Before installing a packed version, remove the link: ${removal.en}`,
          `已链接到 ${target}。安装打包版本之前，请先删除该链接：${removal.zh}`,
        ),
      ),
    ]
  }
  const message = words(
    `${path} is a leftover link to ${target ?? 'a folder that is gone'}, which can break an install.`,
    `${path} 是遗留的链接，指向 ${target ?? '已不存在的文件夹'}，可能导致安装失败。`,
  )
  return [
    (isWindows ? fail : warn)(
      'link',
      message,
      words(`Remove only the link, then install again: ${removal.en}`, `请只删除该链接，然后重新安装：${removal.zh}`),
    ),
  ]
}
