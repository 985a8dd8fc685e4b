import { createContext, useContext, useSyncExternalStore, type ComponentType } from 'react'
import type { TextKey } from './locales/en.ts'
import type { SettingsState, SettingsStore } from './settings-store.ts'

export type Translate = (key: TextKey, values?: Record<string, string | number>) => string

export interface Page extends SettingsState {
  store: SettingsStore
  t: Translate
  /** Picks the page's language from a sentence that came in both. */
  say(sentence: { en: string; zh: string }): string
}

const PageContext = createContext<Page | undefined>(undefined)

/** Makes a component for one of DSH's slots, below which `usePage` works. */
export function withPage<Props extends object>(
  store: SettingsStore,
  Component: ComponentType<Props>,
): ComponentType<Props & { t: Translate }> {
  return function WithPage(props) {
    const state = useSyncExternalStore(store.subscribe, store.getSnapshot)
    const { t } = props
    const say: Page['say'] = (sentence) => (t('language') === 'zh' ? sentence.zh : sentence.en)
    return (
      <PageContext.Provider value={{ ...state, store, t, say }}>
        <Component {...props} />
      </PageContext.Provider>
    )
  }
}

export function usePage(): Page {
  const page = useContext(PageContext)
  if (!page) throw new Error('usePage needs withPage above it')
  return page
}
