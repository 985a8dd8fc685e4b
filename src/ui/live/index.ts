import { applyCard } from '../card/index.ts'
import { applyChip } from '../chip/index.ts'
import { applyDeepMode } from '../deep/index.ts'
import { guarded, whenPageResumes, type Disposer, type PageContext } from '../host.ts'
import type { SettingsStore } from '../settings-store.ts'
import { Updates } from './updates.ts'

interface Remote {
  $on(event: string, listener: () => void): Disposer
}

/** What a conversation shows of this plugin: cards, the chip and deep mode's strip. */
export function applyConversation(ctx: PageContext, store: SettingsStore): void {
  const updates = new Updates(store.ask, document)
  const refreshComposer = (): void => (['shell', 'deep'] as const).forEach((kind) => updates.refresh({ kind }))
  ctx.effect(() => updates.start())
  whenPageResumes(ctx, () => updates.refresh())
  ctx.on('command/executed', refreshComposer)
  // DSH carries no event of a plugin to its page. It does carry this one, which the other half can cause.
  ctx.inject(['remote'], (inner) =>
    guarded('the updates of the chip', () => (inner.get('remote') as Remote).$on('commands/change', refreshComposer)),
  )
  let { status } = store.getSnapshot()
  ctx.effect(() =>
    store.subscribe(() => {
      if (status !== store.getSnapshot().status) refreshComposer()
      ;({ status } = store.getSnapshot())
    }),
  )

  guarded('the command card', () => applyCard(ctx, store, updates))
  guarded('deep mode', () => applyDeepMode(ctx, updates))
  guarded('the shell chip', () => applyChip(ctx, store, updates))
}
