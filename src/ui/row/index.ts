import { createElement, useSyncExternalStore, type ReactNode } from 'react'
import { ROW_ID } from '../../shared/names.ts'
import { withPage, type Translate } from '../context.tsx'
import { addStyles, fillSlot, type Disposer, type PageContext } from '../host.ts'
import installStyles from '../install/install.css'
import type { SettingsStore } from '../settings-store.ts'
import controlStyles from './controls.css'
import rowStyles from './row.css'
import { Row } from './row.tsx'

// Each is after DSH's Permission row, which decides whether Git Bash needs approval. DSH 0.2.3 gives it a group.
const IN_GENERAL = { name: 'settings.general.item', order: -15, id: ROW_ID, locale: ROW_ID }
const IN_PERMISSIONS = { ...IN_GENERAL, name: 'settings.general.group.permissions.item', order: 100 }

export function applyRow(ctx: PageContext, store: SettingsStore): void {
  addStyles(ctx, rowStyles + controlStyles + installStyles)
  const view = withPage(ctx, store, Row)
  const subscribe = (listener: () => void): Disposer => ctx.slots.subscribe(IN_PERMISSIONS.name, listener)
  const isInGroup = (): boolean => ctx.slots.entries(IN_PERMISSIONS.name).some(({ options }) => options.id === ROW_ID)
  function UnlessInGroup(props: { t: Translate }): ReactNode {
    return useSyncExternalStore(subscribe, isInGroup) ? null : createElement(view, props)
  }
  fillSlot(ctx, IN_GENERAL, UnlessInGroup)
  fillSlot(ctx, IN_PERMISSIONS, view)
}
