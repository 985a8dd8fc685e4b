import type { ReactNode } from 'react'
import { PERSISTENCE_CHOICES, type SettingKey, type Settings } from '../../shared/settings.ts'
import { Chevron } from '../chevron.tsx'
import { usePage } from '../context.tsx'
import { Field } from './field.tsx'
import { Menu } from './menu.tsx'
import { Report } from './report.tsx'
import { formatPreferences, parseNames, parsePreferences, parseSeconds, parseText } from './typed-values.ts'
import { Typed } from './typed.tsx'

type FlagKey = { [Key in SettingKey]: Settings[Key] extends boolean ? Key : never }[SettingKey]

export function Advanced(): ReactNode {
  const { t } = usePage()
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
        <Typed setting="outputEncoding" format={String} parse={parseText} />
        <Typed setting="foregroundSeconds" format={(seconds) => String(seconds ?? '')} parse={parseSeconds} />
        <SleepGuard />
        <Switch setting="safetyGuard" />
        <Typed setting="passEnv" format={(names) => names.join(', ')} parse={parseNames} size="wide" />
        <Switch setting="commandCard" />
        <Switch setting="showSandboxNote" />
      </fieldset>
      <fieldset>
        <legend>{t('group.deep')}</legend>
        <Switch setting="deepMode" />
        <div className="ssw-nested">
          <Switch setting="compactToolCatalog" />
          <Switch setting="toolCompatibility" />
          <Typed setting="toolPreferences" format={formatPreferences} parse={parsePreferences} size="lines" />
        </div>
      </fieldset>
      <fieldset>
        <legend>{t('group.report')}</legend>
        <Report />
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

/** Unset, it is on in deep conversations and off in the others, which no switch can show. */
function SleepGuard(): ReactNode {
  const { t, store, settings, origins } = usePage()
  const saved: unknown = settings.sleepGuard
  const isUnset = !origins.sleepGuard || saved === ''
  const choices = (['deep', 'always', 'never'] as const).map((value) => ({ value, label: t(`sleepGuard.${value}`) }))
  return (
    <Field setting="sleepGuard" label={t('sleepGuard')} help={t('sleepGuard.help')}>
      {(control) => (
        <Menu
          {...control}
          value={isUnset ? 'deep' : saved ? 'always' : 'never'}
          choices={choices}
          onChoose={(choice) => void store.save('sleepGuard', choice === 'deep' ? '' : choice === 'always')}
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
