// Turns what people type under Advanced into values to save.
import { MAX_FOREGROUND_SECONDS, MIN_FOREGROUND_SECONDS, type ToolPreference } from '../../shared/settings.ts'
import { looksLikeSecret, readVariableNames } from '../../shared/variable-names.ts'
import type { TextKey } from '../locales/en.ts'

export type Parsed<Value> = { value: Value } | { error: TextKey; details: Record<string, number> }

export function parseText(text: string): Parsed<string> {
  return { value: text.trim() }
}

/** The error does not repeat the text, since people paste a secret along with its name. */
export function parseNames(text: string): Parsed<string[]> {
  const value = readVariableNames(text)
  if (!value) return { error: 'passEnv.invalid', details: {} }
  return value.some(looksLikeSecret) ? { error: 'passEnv.secret', details: {} } : { value }
}

export function parseSeconds(text: string): Parsed<number | ''> {
  if (text.trim() === '') return { value: '' }
  const value = Number(halfWidth(text).replace(/(s|sec|seconds?|秒)\s*$/i, ''))
  if (value >= MIN_FOREGROUND_SECONDS && value <= MAX_FOREGROUND_SECONDS) return { value }
  return { error: 'foregroundSeconds.invalid', details: { min: MIN_FOREGROUND_SECONDS, max: MAX_FOREGROUND_SECONDS } }
}

export function parsePreferences(text: string): Parsed<ToolPreference[]> {
  const value: ToolPreference[] = []
  for (const [index, line] of halfWidth(text).split('\n').entries()) {
    const [, prefer, over] = /^([^\s>》]+)\s*[>》]\s*([^\s>》]+)$/.exec(line.trim()) ?? []
    if (prefer && prefer === over) return { error: 'toolPreferences.same', details: { line: index + 1 } }
    if (prefer && over) value.push({ prefer, over })
    else if (line.trim()) return { error: 'toolPreferences.invalid', details: { line: index + 1 } }
  }
  return { value }
}

export function formatPreferences(preferences: ToolPreference[]): string {
  return preferences.map(({ prefer, over }) => `${prefer} > ${over}`).join('\n')
}

/** Chinese input methods type full-width digits and signs. */
function halfWidth(text: string): string {
  return text.normalize('NFKC')
}
