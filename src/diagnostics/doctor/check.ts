import { pluginVersion } from '../../base/version.ts'
import { PACKAGE_NAME } from '../../shared/names.ts'

/** One line of `doctor`. Only a `fail` changes the exit code. */
export interface Check {
  id: string
  status: 'ok' | 'info' | 'warn' | 'fail'
  message: string
  /** What to do about a `warn` or a `fail`. */
  fix?: string
}

export const ok = (id: string, message: string): Check => ({ id, status: 'ok', message })
export const info = (id: string, message: string): Check => ({ id, status: 'info', message })
export const warn = (id: string, message: string, fix: string): Check => ({ id, status: 'warn', message, fix })
export const fail = (id: string, message: string, fix: string): Check => ({ id, status: 'fail', message, fix })

export const SETTINGS_ROW = 'Settings → General → Terminal tool'

/** One word of a command that is printed for a person to paste. */
export function pasteable(word: string, isWindows: boolean): string {
  if (/^[\w@./-]+$/.test(word)) return word
  return isWindows ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`
}

/** DSH Desktop keeps this profile to itself: its users manage plugins on a page, and may have no `dsh` command. */
export const DESKTOP_PROFILE = 'desktop'

export function howToInstall(profileName: string, isWindows: boolean): string {
  const file = `${PACKAGE_NAME}-${pluginVersion()}.tgz`
  return profileName === DESKTOP_PROFILE
    ? `In DSH Desktop, choose Plugins → Add plugin, give the full path of ${file}, and then Enable now.`
    : `In the folder that holds ${file}, run: ${pluginCommand(profileName, isWindows)} add ./${file}`
}

export function howToRemove(packageName: string, profileName: string, isWindows: boolean): string {
  return profileName === DESKTOP_PROFILE
    ? `Remove it in DSH Desktop: Plugins → ${packageName} → Uninstall.`
    : `Remove it with: ${pluginCommand(profileName, isWindows)} remove ${packageName}`
}

function pluginCommand(profileName: string, isWindows: boolean): string {
  return `dsh plugin --profile ${pasteable(profileName, isWindows)}`
}
