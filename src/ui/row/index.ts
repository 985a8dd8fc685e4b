import { ROW_ID } from '../../shared/names.ts'
import { withPage } from '../context.tsx'
import { addStyles, fillSlot, type PageContext } from '../host.ts'
import type { SettingsStore } from '../settings-store.ts'
import controlStyles from './controls.css'
import rowStyles from './row.css'
import { Row } from './row.tsx'

/** Just after DSH's Permission row, which decides whether Git Bash needs approval. */
const ORDER = -15

export function applyRow(ctx: PageContext, store: SettingsStore): void {
  addStyles(ctx, rowStyles + controlStyles)
  fillSlot(ctx, { name: 'settings.general.item', id: ROW_ID, order: ORDER, locale: ROW_ID }, withPage(store, Row))
}
