import { pluginVersion } from '../../base/version.ts'
import type { Check } from '../../shared/checks.ts'
import { PACKAGE_NAME } from '../../shared/names.ts'
import type { Words } from '../../shared/words.ts'

export const words = (en: string, zh: string): Words => ({ en, zh })

export const ok = (id: string, message: Words): Check => ({ id, status: 'ok', message })
export const info = (id: string, message: Words): Check => ({ id, status: 'info', message })
export const warn = (id: string, message: Words, fix: Words): Check => ({ id, status: 'warn', message, fix })
export const fail = (id: string, message: Words, fix: Words): Check => ({ id, status: 'fail', message, fix })

export const ROW = words('Settings → General → Terminal tool', '“设置 → 通用设置 → 终端工具”')
export const correctSetting = words(
  `Correct it in ${ROW.en}, or in cordis.patch.yml.`,
  `请在${ROW.zh}或 cordis.patch.yml 中改正。`,
)
export const chooseInSettings = words(`Choose a shell in ${ROW.en}.`, `请在${ROW.zh}中选择 shell。`)

/** One word of a command that is printed for a person to paste. */
export function pasteable(word: string, isWindows: boolean): string {
  if (/^[\w@./-]+$/.test(word)) return word
  return isWindows ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`
}

/** DSH Desktop keeps this profile to itself: its users manage plugins on a page, and may have no `dsh` command. */
export const DESKTOP_PROFILE = 'desktop'

export function howToInstall(profileName: string, isWindows: boolean): Words {
  const file = `${PACKAGE_NAME}-${pluginVersion()}.tgz`
  const command = `${pluginCommand(profileName, isWindows)} add ./${file}`
  return profileName === DESKTOP_PROFILE
    ? words(
        `In DSH Desktop, choose Plugins → Add plugin, give the full path of ${file}, and then Enable now.`,
        `请在 DSH Desktop 的插件页面添加插件，填入 ${file} 的完整路径，然后启用。`,
      )
    : words(`In the folder that holds ${file}, run: ${command}`, `请在 ${file} 所在的文件夹中运行：${command}`)
}

export function howToRemove(packageName: string, profileName: string, isWindows: boolean): Words {
  const command = `${pluginCommand(profileName, isWindows)} remove ${packageName}`
  return profileName === DESKTOP_PROFILE
    ? words(
        `Remove it in DSH Desktop: Plugins → ${packageName} → Uninstall.`,
        `请在 DSH Desktop 的插件页面卸载 ${packageName}。`,
      )
    : words(`Remove it with: ${command}`, `卸载命令：${command}`)
}

function pluginCommand(profileName: string, isWindows: boolean): string {
  return `dsh plugin --profile ${pasteable(profileName, isWindows)}`
}
