import { useEffect, type ChangeEvent, type KeyboardEvent } from 'react'
import type { SettingKey } from '../../shared/settings.ts'
import { usePage } from '../context.tsx'

export interface DraftField {
  /** What was typed and is not saved yet. */
  text: string | undefined
  /** Why it was refused. */
  error: string | undefined
  discard(): void
  inputProps: {
    value: string
    spellCheck: false
    autoComplete: 'off'
    onChange(event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>): void
    onBlur(): void
    onKeyDown(event: KeyboardEvent): void
  }
}

/** Whether the text was saved, or else why not. */
export type Commit = (text: string) => Promise<boolean | string>

/** Text that is saved on Enter or on leaving the field. Until then the store keeps it, also while the dialog is shut. */
export function useDraft(key: SettingKey, saved: string, commit: Commit): DraftField {
  const { store, drafts } = usePage()
  const { text, error, refusedOver = saved } = drafts[key] ?? {}
  // A good value that was saved elsewhere must not stay hidden behind a refused one.
  useEffect(() => {
    if (refusedOver !== saved) store.setDraft(key, undefined)
  }, [refusedOver, saved])

  function submit(): void {
    if (text === undefined) return
    const settle = (outcome: boolean | string): void => {
      if (store.getSnapshot().drafts[key]?.text !== text) return
      store.setDraft(key, outcome === true ? undefined : { text, error: outcome || undefined, refusedOver: saved })
    }
    store.setDraft(key, { text, error })
    store.waitFor(commit(text).then(settle))
  }

  return {
    text,
    error,
    discard: () => store.setDraft(key, undefined),
    inputProps: {
      value: text ?? saved,
      spellCheck: false,
      autoComplete: 'off',
      onChange: (event) => store.setDraft(key, { text: event.target.value }),
      onBlur: submit,
      onKeyDown(event) {
        // An input method uses Enter and Escape for what it composes. Otherwise Escape shuts the dialog, with no blur.
        if (event.nativeEvent.isComposing) event.stopPropagation()
        else if (event.key === 'Escape' || (event.key === 'Enter' && event.target instanceof HTMLInputElement)) submit()
      },
    },
  }
}
