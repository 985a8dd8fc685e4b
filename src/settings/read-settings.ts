import { isRecord } from '../base/unknown.ts'
import type { Reason } from '../shared/reason.ts'
import {
  DEFAULT_SETTINGS,
  dialectFitsPlatform,
  SETTING_KEYS,
  type SettingKey,
  type Settings,
} from '../shared/settings.ts'
import { READERS } from './readers.ts'

export interface SettingProblem {
  /** As it was saved, if it is not one of ours. */
  key: string
  reason: Reason
}

export interface SettingsReading {
  /** A key with a problem has its default. */
  settings: Settings
  /** The keys that the user gave a good value. */
  chosen: ReadonlySet<SettingKey>
  problems: SettingProblem[]
}

const MAX_QUOTED_LENGTH = 80
const KEYS_BY_LETTERS = new Map(SETTING_KEYS.map((key) => [lettersOf(key), key]))

/** `row` is the plugin's whole row in the patch files, where a slip in the YAML leaves settings that never reach `saved`. */
export function readSettings(
  saved: Record<string, unknown>,
  platform: string,
  row: Record<string, unknown> = {},
): SettingsReading {
  const values: Partial<Record<SettingKey, unknown>> = {}
  const problems = problemsOfRow(row)
  for (const [savedKey, savedValue] of Object.entries(saved)) {
    const key = KEYS_BY_LETTERS.get(lettersOf(savedKey))
    if (!key) problems.push({ key: savedKey, reason: unknownKey(savedKey) })
    // The settings page saves the exact key, and overrides another spelling of it in the file.
    if (!key || isBlank(savedValue) || (key !== savedKey && saved[key] !== undefined)) continue
    const value = READERS[key].read(savedValue)
    if (value === undefined) problems.push({ key, reason: badValue(key, savedValue) })
    else values[key] = value
  }
  const settings = { ...DEFAULT_SETTINGS, ...values } as Settings
  if (!dialectFitsPlatform(settings.dialect, platform)) {
    problems.push({ key: 'dialect', reason: wrongPlatform(settings.dialect, platform) })
  }
  return { settings, chosen: new Set(Object.keys(values) as SettingKey[]), problems }
}

function problemsOfRow(row: Record<string, unknown>): SettingProblem[] {
  const strays = Object.keys(row).flatMap((name) => KEYS_BY_LETTERS.get(lettersOf(name)) ?? [])
  const problems: SettingProblem[] = strays.map((key) => ({ key, reason: outsideConfig(key) }))
  const { config } = row
  const isSound = isRecord(config) || [config].flat().every(isBlank)
  return isSound ? problems : [...problems, { key: 'config', reason: notAMapping(config) }]
}

function lettersOf(key: string): string {
  return key
    .normalize('NFKC')
    .replace(/[-_\s]/g, '')
    .toLowerCase()
}

function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '')
}

function unknownKey(key: string): Reason {
  return {
    code: 'unknown-setting',
    en: `${quoted(key)} is not a setting of this plugin, and is ignored.`,
    zh: `${quoted(key)} 不是本插件的设置项，已忽略。`,
  }
}

function outsideConfig(key: SettingKey): Reason {
  return {
    code: 'misplaced-setting',
    en: `${key} stands beside "config:" in cordis.patch.yml. Indent it under "config:".`,
    zh: `cordis.patch.yml 中的 ${key} 与 "config:" 同级。请把它缩进到 "config:" 之下。`,
  }
}

function notAMapping(config: unknown): Reason {
  return {
    code: 'bad-setting',
    en: `config in cordis.patch.yml must be "key: value" lines, such as "dialect: bash", not ${quoted(config)}.`,
    zh: `cordis.patch.yml 中的 config 应为若干行 "键: 值"（如 "dialect: bash"），而不是 ${quoted(config)}。`,
  }
}

function badValue(key: SettingKey, value: unknown): Reason {
  const { en, zh } = READERS[key].expected
  if (READERS[key].mayHoldSecret) return { code: 'bad-setting', en: `${key} must be ${en}.`, zh: `${key} 应为${zh}。` }
  return {
    code: 'bad-setting',
    en: `${key} must be ${en}, not ${quoted(value)}.`,
    zh: `${key} 应为 ${zh}，而不是 ${quoted(value)}。`,
  }
}

function wrongPlatform(dialect: string, platform: string): Reason {
  const [en, zh] = platform === 'win32' ? ['macOS and Linux', 'macOS 和 Linux'] : ['Windows', 'Windows']
  return {
    code: 'wrong-platform',
    en: `dialect "${dialect}" works only on ${en}.`,
    zh: `dialect "${dialect}" 只能在 ${zh} 上使用。`,
  }
}

function quoted(value: unknown): string {
  const json = JSON.stringify(value) ?? String(value)
  return json.length > MAX_QUOTED_LENGTH ? `${json.slice(0, MAX_QUOTED_LENGTH)}…` : json
}
