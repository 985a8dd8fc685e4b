import { createContext, useContext, useSyncExternalStore, type ComponentType } from 'react'
import { inPageTerms, type Words } from '../shared/words.ts'
import type { PageContext } from './host.ts'
import { pageTerms } from './language.ts'
import type { TextKey } from './locales/en.ts'
import type { SettingsState, SettingsStore } from './settings-store.ts'

export type Translate = (key: TextKey, values?: Record<string, string | number>) => string

export interface Page extends SettingsState {
  store: SettingsStore
  t: Translate
  /** Picks the page's language from a sentence that came in both. */
  say(sentence: Words): string
}

const CurrentPage = createContext<Page | undefined>(undefined)

/** Makes a component for one of DSH's slots, below which `usePage` works. */
export function withPage<Props extends object>(
  ctx: PageContext,
  store: SettingsStore,
  Component: ComponentType<Props>,
): ComponentType<Props & { t: Translate }> {
  return function WithPage(props) {
    const state = useSyncExternalStore(store.subscribe, store.getSnapshot)
    const { t } = props
    const say: Page['say'] = (sentence) =>
      inPageTerms(t('language') === 'zh' ? sentence.zh : sentence.en, pageTerms(ctx))
    return (
      <CurrentPage.Provider value={{ ...state, store, t, say }}>
        <Component {...props} />
      </CurrentPage.Provider>
    )
  }
}

export function usePage(): Page {
  const page = useContext(CurrentPage)
  if (!page) throw new Error('usePage needs withPage above it')
  return page
}
