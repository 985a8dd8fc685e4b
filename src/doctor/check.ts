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

export function pluginCommand(profileName: string, isWindows: boolean, rest: string): string {
  return `dsh plugin --profile ${pasteable(profileName, isWindows)} ${rest}`
}
