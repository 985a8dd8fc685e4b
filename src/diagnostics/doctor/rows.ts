import { recordAt, recordsIn } from './config-files.ts'

/** One plugin in DSH's tree. */
export interface Row {
  id?: unknown
  name?: unknown
  config?: unknown
  disabled?: unknown
}

/** Applies patch files in order, as DSH does: `insert` adds rows, and an `id` replaces fields of an earlier one. */
export function composeRows(layers: unknown[]): Row[] {
  const rows: Row[] = []
  for (const { insert, ...fields } of layers.flatMap(recordsIn)) {
    const target = fields.id === undefined ? undefined : rows.find(({ id }) => id === fields.id)
    if (insert) rows.push(...withNested(insert))
    else if (target) Object.assign(target, fields)
  }
  return rows
}

/** Groups and presets hold rows of their own. */
function withNested(rows: unknown): Row[] {
  return recordsIn(rows).flatMap((row) => [row, ...withNested(row.config), ...withNested(recordAt(row.config).plugins)])
}
