export const DIALECTS = ['auto', 'bash', 'zsh', 'wsl', 'host', 'pwsh', 'busybox'] as const
export type Dialect = (typeof DIALECTS)[number]

export const PERSISTENCE_CHOICES = ['auto', 'always', 'never'] as const
export type Persistence = (typeof PERSISTENCE_CHOICES)[number]

export const MIN_FOREGROUND_SECONDS = 5
export const MAX_FOREGROUND_SECONDS = 600

export interface ToolPreference {
  prefer: string
  over: string
}

/** Every key of the row's `config:`, cleaned and with its default filled in. docs/configuration.md explains them. */
export interface Settings {
  dialect: Dialect
  bashPath: string
  bashCandidates: string[]
  busyboxPath: string
  wslDistribution: string
  persistent: Persistence
  prestart: boolean
  loadProfile: boolean
  passEnv: string[]
  outputEncoding: string
  foregroundSeconds: number | undefined
  sleepGuard: boolean
  safetyGuard: boolean
  runShellTool: boolean
  commandCard: boolean
  showSandboxNote: boolean
  deepMode: boolean
  compactToolCatalog: boolean
  toolCompatibility: boolean
  toolPreferences: ToolPreference[]
}

export type SettingKey = keyof Settings

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  dialect: 'auto',
  bashPath: '',
  bashCandidates: [],
  busyboxPath: '',
  wslDistribution: '',
  persistent: 'auto',
  prestart: true,
  loadProfile: false,
  passEnv: [],
  outputEncoding: 'auto',
  foregroundSeconds: undefined,
  sleepGuard: false,
  safetyGuard: true,
  runShellTool: false,
  commandCard: false,
  showSandboxNote: true,
  deepMode: false,
  compactToolCatalog: true,
  toolCompatibility: true,
  toolPreferences: [],
}

/** In force in a deep conversation, for each of these that the user has not set. */
export const DEEP_MODE_DEFAULTS = { sleepGuard: true, foregroundSeconds: 30 } as const

export const SETTING_KEYS = Object.keys(DEFAULT_SETTINGS) as SettingKey[]

export function dialectFitsPlatform(dialect: Dialect, platform: string): boolean {
  if (dialect === 'wsl' || dialect === 'pwsh') return platform === 'win32'
  return dialect !== 'zsh' || platform !== 'win32'
}
