import { useState, type ChangeEvent, type KeyboardEvent } from 'react'

export interface Draft {
  /** What was typed and is not saved yet. */
  text: string | undefined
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

/** Text that is saved on Enter or on leaving the field, and stays there until `commit` says that it was. */
export function useDraft(saved: string, commit: (text: string) => Promise<boolean>): Draft {
  const [text, setText] = useState<string>()

  async function submit(): Promise<void> {
    if (text !== undefined && (await commit(text))) setText((latest) => (latest === text ? undefined : latest))
  }

  return {
    text,
    discard: () => setText(undefined),
    inputProps: {
      value: text ?? saved,
      spellCheck: false,
      autoComplete: 'off',
      onChange: (event) => setText(event.target.value),
      onBlur: () => void submit(),
      onKeyDown({ key, target, nativeEvent }) {
        // An input method uses Enter to accept what it composed.
        if (key === 'Enter' && target instanceof HTMLInputElement && !nativeEvent.isComposing) void submit()
      },
    },
  }
}
