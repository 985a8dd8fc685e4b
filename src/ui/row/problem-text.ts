import { SETTING_KEYS } from '../../shared/settings.ts'
import type { Reason } from '../../shared/reason.ts'
import type { Page } from '../context.tsx'
import { en, type TextKey } from '../locales/en.ts'

/** A problem's sentence begins with the key, which is not on screen. One about the file's layout needs it. */
export function problemText({ t, say }: Page, reason: Reason): string {
  const key = SETTING_KEYS.find((name) => reason.en.startsWith(`${name} `))
  const label = key === 'dialect' ? 'title' : key
  if (!key || !label || !(label in en) || reason.code === 'misplaced-setting') return say(reason)
  const named = (text: string): string => text.replace(key, `“${t(label as TextKey)}”`)
  return say({ en: named(reason.en), zh: named(reason.zh) })
}
