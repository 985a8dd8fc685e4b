import type { Topic } from '../base/record-store.ts'
import { isRecord } from '../base/unknown.ts'
import { CAUSES, type Cause } from '../shared/deep.ts'

export const MAX_LOADED_TOOLS = 12

export interface ToolFailures {
  tool: string
  /** Since the tool's last success. */
  inARow: number
  disabled: boolean
  /** Of the last failure that counted. The first release stored none of these three. */
  cause?: Cause
  complaint?: string
  input?: string
}

export interface ToolRecord {
  /** Oldest first. */
  loaded: string[]
  failures: ToolFailures[]
  /** The plugin tools that have returned a result. */
  worked: string[]
}

export const MODE: Topic<{ enabled: boolean }> = {
  folder: 'deep-mode',
  version: 1,
  parse: ({ enabled }) => (typeof enabled === 'boolean' ? { enabled } : undefined),
}

export const TOOLS: Topic<ToolRecord> = {
  folder: 'deep-tools',
  version: 1,
  parse({ loaded, failures, worked = [] }) {
    if (!isNames(loaded) || !isNames(worked)) return undefined
    if (!Array.isArray(failures) || !failures.every(isToolFailures)) return undefined
    return { loaded: loaded.slice(-MAX_LOADED_TOOLS), failures, worked }
  },
}

function isNames(list: unknown): list is string[] {
  return Array.isArray(list) && list.every((name) => typeof name === 'string')
}

function isToolFailures(entry: unknown): entry is ToolFailures {
  if (!isRecord(entry)) return false
  const { tool, inARow, disabled, cause } = entry
  if (cause !== undefined && !Object.keys(CAUSES).includes(cause as string)) return false
  return typeof tool === 'string' && Number.isInteger(inARow) && Number(inARow) > 0 && typeof disabled === 'boolean'
}
