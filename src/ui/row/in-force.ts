import { DEEP_MODE_DEFAULTS, SETTING_KEYS, type SettingKey, type Settings } from '../../shared/settings.ts'
import type { Reason } from '../../shared/reason.ts'
import type { Page } from '../context.tsx'
import { en, type TextKey } from '../locales/en.ts'

export type Origin = 'default' | 'page' | 'file' | 'deep-mode'

/** The value that a new conversation runs under, and where it comes from. */
export function inForce<Key extends SettingKey>(page: Page, key: Key): { value: Settings[Key]; origin: Origin } {
  const { settings, origins } = page
  const origin = origins[key]
  const deepValue = settings.deepMode ? (DEEP_MODE_DEFAULTS as Partial<Settings>)[key] : undefined
  if (origin || deepValue === undefined) return { value: settings[key], origin: origin ?? 'default' }
  return { value: deepValue as Settings[Key], origin: 'deep-mode' }
}

/** A problem's sentence begins with the key, which is not on screen. One about the file's layout needs it. */
export function problemText({ t, say }: Page, reason: Reason): string {
  const key = SETTING_KEYS.find((name) => reason.en.startsWith(`${name} `))
  const label = key === 'dialect' ? 'title' : key
  if (!key || !label || !(label in en) || reason.code === 'misplaced-setting') return say(reason)
  const named = (text: string): string => text.replace(key, `“${t(label as TextKey)}”`)
  return say({ en: named(reason.en), zh: named(reason.zh) })
}
