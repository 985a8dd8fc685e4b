import { isLineEncoding } from '../base/encoding.ts'
import { isRecord } from '../base/unknown.ts'
import {
  DIALECTS,
  MAX_FOREGROUND_SECONDS,
  MIN_FOREGROUND_SECONDS,
  PERSISTENCE_CHOICES,
  type Settings,
  type ToolPreference,
} from '../shared/settings.ts'
import { readVariableNames } from '../shared/variable-names.ts'

/** Reads one value as people save it. `undefined` means that it is not what `expected` describes. */
export interface Reader<Value> {
  read(saved: unknown): Value | undefined
  expected: { en: string; zh: string }
  /** A bad value is then never quoted. */
  mayHoldSecret?: boolean
}

const YES = ['true', 'yes', 'on', '1']
const NO = ['false', 'no', 'off', '0']

const flag: Reader<boolean> = {
  read: (saved) => (YES.includes(word(saved)) ? true : NO.includes(word(saved)) ? false : undefined),
  expected: { en: 'true or false', zh: 'true 或 false' },
}

const text: Reader<string> = {
  read: (saved) => (typeof saved === 'string' || typeof saved === 'number' ? unquoted(String(saved)) : undefined),
  expected: { en: 'text', zh: '文本' },
}

const encoding: Reader<string> = {
  read: (saved) => (word(saved) === 'auto' || isLineEncoding(word(saved)) ? word(saved) : undefined),
  expected: {
    en: 'auto, or an encoding such as gbk, shift_jis or cp866',
    zh: 'auto，或 gbk、shift_jis、cp866 等编码名',
  },
}

const seconds: Reader<number> = {
  read(saved) {
    const value = Number(word(saved).replace(/\s*s$/, ''))
    return value >= MIN_FOREGROUND_SECONDS && value <= MAX_FOREGROUND_SECONDS ? value : undefined
  },
  expected: {
    en: `a number from ${MIN_FOREGROUND_SECONDS} to ${MAX_FOREGROUND_SECONDS}`,
    zh: `${MIN_FOREGROUND_SECONDS} 到 ${MAX_FOREGROUND_SECONDS} 之间的数字`,
  },
}

export const READERS: { [Key in keyof Settings]: Reader<Settings[Key]> } = {
  dialect: choice(DIALECTS, { gitbash: 'bash', 'git-bash': 'bash', 'git bash': 'bash', powershell: 'pwsh' }),
  bashPath: text,
  bashCandidates: list(text.read, { en: 'a list of paths', zh: '路径列表' }),
  busyboxPath: text,
  wslDistribution: text,
  persistent: choice(PERSISTENCE_CHOICES, {
    ...Object.fromEntries(YES.map((yes) => [yes, 'always'])),
    ...Object.fromEntries(NO.map((no) => [no, 'never'])),
  }),
  prestart: flag,
  loadProfile: flag,
  passEnv: {
    read: readVariableNames,
    expected: { en: 'a list of variable names, with no values', zh: '环境变量名列表，不含变量值' },
    mayHoldSecret: true,
  },
  outputEncoding: encoding,
  foregroundSeconds: seconds,
  sleepGuard: flag,
  safetyGuard: flag,
  runShellTool: flag,
  commandCard: flag,
  showSandboxNote: flag,
  deepMode: flag,
  compactToolCatalog: flag,
  toolCompatibility: flag,
  toolPreferences: list(toolPreference, {
    en: 'a list of {prefer, over}, each a tool name',
    zh: '由 {prefer, over} 组成的列表，两者都是工具名',
  }),
}

function choice<Choice extends string>(
  choices: readonly Choice[],
  aliases: Record<string, NoInfer<Choice>>,
): Reader<Choice> {
  const spellings = new Map([...choices.map((name) => [name, name] as const), ...Object.entries(aliases)])
  return {
    read: (saved) => spellings.get(word(saved)),
    expected: { en: `one of ${choices.join(', ')}`, zh: `${choices.join('、')} 之一` },
  }
}

/** A single item may be saved without the list around it. */
function list<Item>(
  readItem: (saved: unknown) => Item | undefined,
  expected: Reader<Item>['expected'],
): Reader<Item[]> {
  return {
    read(saved) {
      const items = [saved].flat().map(readItem)
      return items.every((item) => item !== undefined) ? items : undefined
    },
    expected,
  }
}

function toolPreference(saved: unknown): ToolPreference | undefined {
  if (!isRecord(saved)) return undefined
  const [prefer, over] = [text.read(saved.prefer), text.read(saved.over)]
  return prefer && over ? { prefer, over } : undefined
}

/** NFKC, because a Chinese input method types full-width letters and digits. */
function word(saved: unknown): string {
  return typeof saved === 'object' ? '' : unquoted(String(saved).normalize('NFKC')).toLowerCase()
}

function unquoted(saved: string): string {
  return saved
    .trim()
    .replace(/^["'“‘](.*)["'”’]$/s, '$1')
    .trim()
}
