// The user's limits on a call, which live in two of DSH's rows.
import { isRecord } from '../base/unknown.ts'
import type { Host } from './host.ts'
import { currentValue } from './settings.ts'
import type { LoaderRow, SandboxPolicy } from './types.ts'

export interface OutputLimits {
  /** What is kept in memory of each stream. */
  streamBytes: number
  /** What a stream's file holds. */
  fileBytes: number
  /** DSH replaces a longer result with a preview. */
  resultBytes: number
}

/** DSH's own, for where a limit cannot be read. */
export const DEFAULT_OUTPUT_LIMITS: OutputLimits = {
  streamBytes: 64_000,
  fileBytes: 64 * 1024 * 1024,
  resultBytes: 50_000,
}

const SPILL_POLICY = '@deepseek-ai/dsh-spill-policy'
/** DSH 0.2 estimates a token for every four characters, and a character is at least a byte. */
const BYTES_PER_TOKEN = 4

const spillRows = new WeakMap<Host, LoaderRow>()

/** `wantedMs` is the wait that the call asks for. With its `sandboxPolicy`, DSH does not resolve another. */
export function callLimits(
  host: Host,
  wantedMs?: number,
  sandboxPolicy?: SandboxPolicy,
): OutputLimits & { timeoutMs: number } {
  const shell = host.require('shell')
  const { stdoutMaxBytes, timeoutMs } = shell.resolve({
    command: ':',
    sandboxPolicy,
    ...(wantedMs && { timeoutMs: wantedMs }),
  })
  return {
    timeoutMs,
    streamBytes: positive(stdoutMaxBytes) ?? DEFAULT_OUTPUT_LIMITS.streamBytes,
    fileBytes: positive(currentValue(shell.config?.maxSpillBytes)) ?? DEFAULT_OUTPUT_LIMITS.fileBytes,
    resultBytes: inlineLimit(host) ?? DEFAULT_OUTPUT_LIMITS.resultBytes,
  }
}

/** The policy offers no service, so its row is read. That is looked for again only once it has been unloaded. */
function inlineLimit(host: Host): number | undefined {
  let row = spillRows.get(host)
  if (!row?.fiber?.uid)
    row = [...(host.find('loader')?.entries() ?? [])].find(({ options }) => options.name === SPILL_POLICY)
  if (!row) return undefined
  spillRows.set(host, row)
  const config = row.fiber?.config
  if (row.disabled) return Infinity
  if (!isRecord(config)) return undefined
  const tokens = positive(currentValue(config.maxInlineTokens))
  return tokens ? tokens * BYTES_PER_TOKEN : positive(currentValue(config.maxInlineBytes))
}

function positive(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 1 ? Math.floor(value) : undefined
}
