import { JOB_INPUT_TOOL } from '../../shared/job-input.ts'
import { ROW_ID } from '../../shared/names.ts'
import { RUN_SHELL_TOOL } from '../../shared/run-shell.ts'
import { withPage } from '../context.tsx'
import { addStyles, fillSlot, guarded, type Disposer, type PageContext } from '../host.ts'
import type { Updates } from '../live/updates.ts'
import { withUpdates } from '../live/use-live.tsx'
import type { SettingsStore } from '../settings-store.ts'
import styles from './card.css'
import { Card } from './card.tsx'
import { informHostRow } from './host-row.tsx'

// The lowest priority shows, and two equal ones throw. These keep clear of the 0 and -1 that other plugins use.
const UNLESS_ANOTHER_CARD = 17
const OVER_OTHER_CARDS = -17

export function applyCard(ctx: PageContext, store: SettingsStore, updates: Updates): void {
  const view = withUpdates(updates, withPage(ctx, store, Card))
  const show = (tools: string[], priority: number): Disposer[] =>
    tools.map((key) => fillSlot(ctx, { name: 'tool.call.toolview', key, priority, locale: ROW_ID }, view))

  let takenOver: Disposer[] | undefined
  function followSetting(): void {
    if (store.getSnapshot().settings.commandCard) {
      takenOver ??= guarded('the card for bash and pwsh', () => show(['bash', 'pwsh'], OVER_OTHER_CARDS)) ?? []
    } else {
      takenOver?.forEach((giveBack) => giveBack())
      takenOver = undefined
    }
  }

  addStyles(ctx, styles)
  show([RUN_SHELL_TOOL, 'zsh', JOB_INPUT_TOOL], UNLESS_ANOTHER_CARD)
  ctx.effect(() => store.subscribe(followSetting))
  followSetting()
  // Only DSH 0.1 has this service, and only it draws its row from views.
  ctx.inject(
    ['settingsScope'],
    (legacy) => void guarded("DSH's row for bash", () => informHostRow(legacy, store, updates)),
  )
}
