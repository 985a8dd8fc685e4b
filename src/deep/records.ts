import Schema from '@deepseek-ai/schemastery'
import { FLAG, TEXT, type Topic } from '../base/record-store.ts'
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
  schema: Schema.object({ enabled: FLAG }),
}

export const TOOLS: Topic<ToolRecord> = {
  folder: 'deep-tools',
  version: 1,
  schema: Schema.object({
    loaded: Schema.transform(Schema.array(TEXT), (names) => names.slice(-MAX_LOADED_TOOLS), true).required(),
    failures: Schema.array(
      Schema.object({
        tool: TEXT,
        inARow: Schema.natural().min(1).required(),
        disabled: FLAG,
        cause: Schema.union(Object.keys(CAUSES)),
      }),
    ).required(),
    worked: Schema.array(TEXT),
  }),
}
