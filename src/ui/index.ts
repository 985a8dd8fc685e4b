// The browser half: a cordis plugin inside DSH's page.
import { ROW_ID } from '../shared/names.ts'
import { TRANSPORTS } from '../shared/routes.ts'
import { createAsk } from './ask.ts'
import { guarded, type PageContext } from './host.ts'
import { reportLanguage } from './language.ts'
import { applyConversation } from './live/index.ts'
import { en } from './locales/en.ts'
import { zh } from './locales/zh.ts'
import { applyRow } from './row/index.ts'
import { whenFormAvailable } from './settings-form.ts'
import { SettingsStore } from './settings-store.ts'

export const name = ROW_ID
export const inject = ['slots', 'locale']

export function apply(ctx: PageContext): void {
  // The likelier transport goes first, to keep a 404 out of the console.
  const store = new SettingsStore(createAsk(() => (ctx.get('settingsScope') ? TRANSPORTS.toReversed() : TRANSPORTS)))
  guarded('the translations', () => ctx.effect(() => ctx.locale.register(ROW_ID, { en, zh })))
  guarded('the language report', () => reportLanguage(ctx, store.ask))
  guarded('the settings', () => whenFormAvailable(ctx, (form) => store.connect(form)))
  guarded('the settings row', () => applyRow(ctx, store))
  guarded('the cards and the chip', () => applyConversation(ctx, store))
}
