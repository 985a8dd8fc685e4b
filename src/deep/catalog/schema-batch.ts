import type { SdkSchema } from '../../host/ptc.ts'
import { SKIP_REASONS } from '../../shared/deep.ts'
import { findByName } from './names.ts'
import type { CatalogEntry } from './tool-catalog.ts'

export const MAX_BATCH_BYTES = 16_000

export interface SchemaBatch {
  schemas: SdkSchema[]
  skipped: { name: string; reason: string }[]
}

/** As many whole schemas as fit, and the plugin tools that are loaded by it. */
export function batchSchemas(names: string[], entries: CatalogEntry[]): { batch: SchemaBatch; loaded: string[] } {
  const wanted = new Map(
    names.map((written) => [findByName(entries, written)?.name ?? written, findByName(entries, written)]),
  )
  // Everything starts out skipped, so that the size below always counts the reasons too.
  let batch: SchemaBatch = {
    schemas: [],
    skipped: [...wanted].map(([name, entry]) => ({ name, reason: reasonToSkip(entry) })),
  }
  const loaded: string[] = []
  for (const [name, entry] of wanted) {
    if (!entry || entry.isDisabled) continue
    const larger = {
      schemas: [...batch.schemas, schemaOf(entry)],
      skipped: batch.skipped.filter((other) => other.name !== name),
    }
    if (fits(larger)) batch = larger
    if (entry.isPlugin && (batch === larger || isTooLarge(entry))) loaded.push(name)
  }
  return { batch, loaded }
}

function reasonToSkip(entry: CatalogEntry | undefined): string {
  if (!entry) return SKIP_REASONS.unknown.en
  if (entry.isDisabled) return SKIP_REASONS.disabled.en
  return isTooLarge(entry) ? SKIP_REASONS.tooLarge.en : SKIP_REASONS.noRoom.en
}

function isTooLarge(entry: CatalogEntry): boolean {
  return !fits({ schemas: [schemaOf(entry)], skipped: [] })
}

function fits(batch: SchemaBatch): boolean {
  return Buffer.byteLength(JSON.stringify(batch)) <= MAX_BATCH_BYTES
}

function schemaOf({ name, description, parameters, output }: CatalogEntry): SdkSchema {
  return { name, description, parameters, output }
}
