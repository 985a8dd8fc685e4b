import { useState, type ReactNode } from 'react'
import { PERSISTENCE_CHOICES, type SettingKey, type Settings } from '../../shared/settings.ts'
import { Chevron } from '../chevron.tsx'
import { usePage } from '../context.tsx'
import type { Saved } from '../settings-store.ts'
import { Field } from './field.tsx'
import { Menu } from './menu.tsx'
import { formatPreferences, parsePreferences, parseSeconds, type Parsed } from './typed-values.ts'
import { useDraft } from './use-draft.ts'

type FlagKey = { [Key in SettingKey]: Settings[Key] extends boolean ? Key : never }[SettingKey]
type TypedKey = 'outputEncoding' | 'foregroundSeconds' | 'toolPreferences'

interface TypedProps<Key extends TypedKey> {
  setting: Key
  text: string
  parse(text: string): Parsed<Saved<Key>>
  multiline?: boolean
}

export function Advanced(): ReactNode {
  const { t, settings } = usePage()
  return (
    <details className="ssw-advanced">
      <summary>
        {t('advanced')}
        <Chevron />
      </summary>
      <fieldset>
        <legend>{t('group.new')}</legend>
        <Persistence />
        <Switch setting="loadProfile" />
        <Switch setting="runShellTool" />
      </fieldset>
      <fieldset>
        <legend>{t('group.live')}</legend>
        <Switch setting="prestart" />
        <Typed setting="outputEncoding" text={settings.outputEncoding} parse={(text) => ({ value: text.trim() })} />
        <Typed setting="foregroundSeconds" text={String(settings.foregroundSeconds ?? '')} parse={parseSeconds} />
        <Switch setting="sleepGuard" />
        <Switch setting="commandCard" />
        <Switch setting="showSandboxNote" />
      </fieldset>
      <fieldset>
        <legend>{t('group.deep')}</legend>
        <Switch setting="deepMode" />
        <div className="ssw-nested">
          <Switch setting="compactToolCatalog" />
          <Switch setting="toolCompatibility" />
          <Typed
            setting="toolPreferences"
            text={formatPreferences(settings.toolPreferences)}
            parse={parsePreferences}
            multiline
          />
        </div>
      </fieldset>
    </details>
  )
}

function Persistence(): ReactNode {
  const { t, store, settings } = usePage()
  const choices = PERSISTENCE_CHOICES.map((value) => ({ value, label: t(`persistent.${value}`) }))
  return (
    <Field setting="persistent" label={t('persistent')} help={t('persistent.help')}>
      {(control) => (
        <Menu
          {...control}
          value={settings.persistent}
          choices={choices}
          onChoose={(choice) => void store.save('persistent', choice)}
        />
      )}
    </Field>
  )
}

function Switch({ setting }: { setting: FlagKey }): ReactNode {
  const { t, store, settings } = usePage()
  return (
    <Field setting={setting} label={t(setting)} help={t(`${setting}.help`)}>
      {(control) => (
        <input
          {...control}
          type="checkbox"
          role="switch"
          className="ssw-switch"
          checked={settings[setting]}
          onChange={(event) => void store.save(setting, event.target.checked)}
        />
      )}
    </Field>
  )
}

function Typed<Key extends TypedKey>({ setting, text, parse, multiline }: TypedProps<Key>): ReactNode {
  const { t, say, store } = usePage()
  const [error, setError] = useState<string>()
  const draft = useDraft(text, async (typed) => {
    const parsed = parse(typed)
    setError('error' in parsed ? t(parsed.error, parsed.details) : undefined)
    if ('error' in parsed || !(await store.save(setting, parsed.value))) return false
    // Only the plugin's other half can judge some values, such as the name of an encoding.
    const problem = store.getSnapshot().status?.problems.find(({ key }) => key === setting)
    setError(problem && say(problem.reason))
    return !problem
  })
  const Input = multiline ? 'textarea' : 'input'
  return (
    <Field setting={setting} label={t(setting)} help={t(`${setting}.help`)} error={error}>
      {(control) => <Input {...control} {...draft.inputProps} className="ssw-input" />}
    </Field>
  )
}
