import { CATALOG_TOOL, DEEP_COMMAND } from '../../shared/deep.ts'
import { ROW_ID } from '../../shared/names.ts'
import type { Ask } from '../ask.ts'
import { addStyles, fillSlot, guarded, type Disposer, type PageContext } from '../host.ts'
import { CatalogCard } from './catalog-card.tsx'
import { deepConversation } from './conversation.ts'
import styles from './deep.css'
import { DICTIONARIES, type Translate } from './locales.ts'
import { statusEntry } from './status-entry.ts'
import { Strip } from './strip.tsx'

const NAMESPACE = `${ROW_ID}-deep`
const COMMANDS = ['remote', 'remote.commands']
/** The lowest priority shows, so a plugin with a catalogue of the same name keeps its own card. */
const UNLESS_ANOTHER_CARD = 17

/** Deep mode's part of the page. One that cannot run commands gets the catalogue's card alone. */
export function applyDeepMode(root: PageContext, ask: Ask): void {
  root.effect(() => root.locale.register(NAMESPACE, DICTIONARIES))
  addStyles(root, styles)
  const card = { name: 'tool.call.toolview', key: CATALOG_TOOL, priority: UNLESS_ANOTHER_CARD, locale: NAMESPACE }
  fillSlot(root, card, CatalogCard)

  root.inject(COMMANDS, (ctx) => {
    const inject = (sessionId: string): object => ({ conversation: deepConversation(ctx, ask, sessionId) })
    const entry = { name: 'conversation.composer.dock', id: NAMESPACE, order: 100, locale: NAMESPACE, inject }
    guarded('the strip of deep mode', () => fillSlot(ctx, entry, Strip))
  })
  root.inject([...COMMANDS, 'inputTriggers'], (ctx) => guarded('the menu entry of /deep', () => addToMenu(ctx, ask)))
}

function addToMenu(ctx: PageContext, ask: Ask): void {
  const t = (ctx.get('locale') as { bind(namespace: string): Translate }).bind(NAMESPACE)
  const show = (sessionId: string): void =>
    void deepConversation(ctx, ask, sessionId).run(DEEP_COMMAND).catch(console.error)
  const menu = ctx.get('inputTriggers') as { registerSource(source: object): Disposer }
  ctx.effect(() => menu.registerSource(statusEntry(NAMESPACE, () => t('status'), show)))
}
