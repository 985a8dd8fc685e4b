import { CATALOG_TOOL } from '../../shared/deep.ts'
import { ROW_ID } from '../../shared/names.ts'
import { addStyles, fillSlot, guarded, type Disposer, type PageContext } from '../host.ts'
import type { Updates } from '../live/updates.ts'
import { withUpdates } from '../live/use-live.tsx'
import { CatalogCard } from './catalog-card.tsx'
import styles from './deep.css'
import { DICTIONARIES, type Translate } from './locales.ts'
import { runCommand } from './run-command.ts'
import { statusEntry } from './status-entry.ts'
import { Strip, StripWhileBlank } from './strip.tsx'

const NAMESPACE = `${ROW_ID}-deep`
const COMMANDS = ['remote', 'remote.commands']
/** The lowest priority shows, so a plugin with a catalogue of the same name keeps its own card. */
const UNLESS_ANOTHER_CARD = 17

/** Deep mode's part of the page. One that cannot run commands gets the catalogue's card alone. */
export function applyDeepMode(root: PageContext, updates: Updates): void {
  root.effect(() => root.locale.register(NAMESPACE, DICTIONARIES))
  addStyles(root, styles)
  const card = { name: 'tool.call.toolview', key: CATALOG_TOOL, priority: UNLESS_ANOTHER_CARD, locale: NAMESPACE }
  fillSlot(root, card, CatalogCard)

  root.inject(COMMANDS, (ctx) => {
    const inject = (sessionId: string): object => ({
      sessionId,
      run: (command: string) => runCommand(ctx, sessionId, command),
    })
    const entry = { id: NAMESPACE, order: 100, locale: NAMESPACE, inject }
    guarded('the strip of deep mode', () => {
      fillSlot(ctx, { name: 'conversation.composer.dock', ...entry }, withUpdates(updates, Strip))
      fillSlot(ctx, { name: 'conversation.input.dock', ...entry }, withUpdates(updates, StripWhileBlank))
    })
  })
  root.inject([...COMMANDS, 'inputTriggers'], (ctx) => guarded('the menu entry of the status', () => addToMenu(ctx)))
}

function addToMenu(ctx: PageContext): void {
  const t = (ctx.get('locale') as { bind(namespace: string): Translate }).bind(NAMESPACE)
  const show = (sessionId: string, command: string): void =>
    void runCommand(ctx, sessionId, command).catch(console.error)
  const menu = ctx.get('inputTriggers') as { registerSource(source: object): Disposer }
  ctx.effect(() => menu.registerSource(statusEntry(NAMESPACE, t, show)))
}
