import type { ReactNode } from 'react'
import { DEEP_MODE_DEFAULTS, type Settings } from '../../shared/settings.ts'
import { causeOf } from '../ask.ts'
import { usePage } from '../context.tsx'
import type { Saved } from '../settings-store.ts'
import { Field } from './field.tsx'
import { problemText } from './problem-text.ts'
import type { Parsed } from './typed-values.ts'
import { useDraft } from './use-draft.ts'

type TypedKey = 'passEnv' | 'outputEncoding' | 'foregroundSeconds' | 'toolPreferences'

interface TypedProps<Key extends TypedKey> {
  setting: Key
  format(value: Settings[Key]): string
  parse(text: string): Parsed<Saved<Key>>
  size?: 'wide' | 'lines'
}

/** A setting that is typed, and saved only once it has passed its checks. */
export function Typed<Key extends TypedKey>({ setting, format, parse, size }: TypedProps<Key>): ReactNode {
  const page = usePage()
  const { t, store } = page
  const draft = useDraft(setting, format(page.settings[setting]), async (typed) => {
    const parsed = parse(typed)
    if ('error' in parsed) return t(parsed.error, parsed.details)
    try {
      // Only the plugin's other half can judge some values, such as the name of an encoding.
      const { problem } = await store.ask('validate', { key: setting, value: parsed.value })
      return problem ? t('notSaved', { cause: problemText(page, problem) }) : await store.save(setting, parsed.value)
    } catch (error) {
      return t('notSaved', { cause: t('requestFailed', { cause: causeOf(error) }) })
    }
  })
  const Input = size === 'lines' ? 'textarea' : 'input'
  return (
    <Field
      setting={setting}
      label={t(setting)}
      help={t(`${setting}.help`, { deepSeconds: DEEP_MODE_DEFAULTS.foregroundSeconds })}
      error={draft.error}
    >
      {(control) => <Input {...control} {...draft.inputProps} className="ssw-input" data-size={size} />}
    </Field>
  )
}
