import type { Topic } from '../base/record-store.ts'
import { isRecord } from '../base/unknown.ts'

export const MAX_LOADED_TOOLS = 12

export interface ToolFailures {
  tool: string
  /** Since the tool's last success. */
  inARow: number
  disabled: boolean
}

export interface ToolRecord {
  /** Oldest first. */
  loaded: string[]
  failures: ToolFailures[]
}

export const MODE: Topic<{ enabled: boolean }> = {
  folder: 'deep-mode',
  version: 1,
  parse: ({ enabled }) => (typeof enabled === 'boolean' ? { enabled } : undefined),
}

export const TOOLS: Topic<ToolRecord> = {
  folder: 'deep-tools',
  version: 1,
  parse({ loaded, failures }) {
    if (!Array.isArray(loaded) || !loaded.every((name) => typeof name === 'string')) return undefined
    if (!Array.isArray(failures) || !failures.every(isToolFailures)) return undefined
    return { loaded: loaded.slice(-MAX_LOADED_TOOLS), failures }
  },
}

export function disabledTools({ failures }: ToolRecord): string[] {
  return failures.filter(({ disabled }) => disabled).map(({ tool }) => tool)
}

function isToolFailures(entry: unknown): entry is ToolFailures {
  if (!isRecord(entry)) return false
  const { tool, inARow, disabled } = entry
  return typeof tool === 'string' && Number.isInteger(inARow) && Number(inARow) > 0 && typeof disabled === 'boolean'
}
