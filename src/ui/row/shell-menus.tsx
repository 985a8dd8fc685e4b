import type { ReactNode } from 'react'
import { dialectFitsPlatform, type Dialect } from '../../shared/settings.ts'
import { usePage, type Translate } from '../context.tsx'
import { Field } from './field.tsx'
import { Menu, type Choice } from './menu.tsx'
import { useAnswer } from './use-answer.ts'

export function DialectMenu(): ReactNode {
  const { t, store, settings, status } = usePage()
  // A saved value that is not understood reads as `auto` and does not act like it, so the menu shows no choice.
  const isUnclear =
    status?.problems.some(({ key }) => key === 'dialect') && settings.dialect === status.settings.dialect
  const dialect = settings.dialect === 'pwsh' ? 'host' : settings.dialect
  return (
    <Field setting="dialect" label={t('title')} help={t('summary')}>
      {(control) => (
        <Menu
          {...control}
          value={isUnclear ? undefined : dialect}
          choices={dialectChoices(status?.platform, t)}
          onChoose={(choice) => void store.save('dialect', choice)}
        />
      )}
    </Field>
  )
}

export function DistributionMenu(): ReactNode {
  const { t, store, settings } = usePage()
  const { value: installed, failure } = useAnswer('distributions', () => store.ask('distributions', {}))
  const saved = settings.wslDistribution
  // WSL ignores the case of a name.
  const listed = installed?.find((name) => name.toLowerCase() === saved.toLowerCase())
  const choices = [
    { value: '', label: t('wslDistribution.default') },
    ...(installed ?? []).map((name) => ({ value: name, label: name })),
  ]
  if (saved && !listed) {
    choices.push({ value: saved, label: installed ? t('wslDistribution.missing', { name: saved }) : saved })
  }
  return (
    <Field
      setting="wslDistribution"
      label={t('wslDistribution')}
      help={t('wslDistribution.help')}
      error={failure && t('requestFailed', { cause: failure })}
    >
      {(control) => (
        <Menu
          {...control}
          value={listed ?? saved}
          choices={choices}
          onChoose={(name) => void store.save('wslDistribution', name)}
        />
      )}
    </Field>
  )
}

export function dialectChoices(platform: string | undefined, t: Translate): Choice<Dialect>[] {
  const isWindows = platform === 'win32'
  const choices: Choice<Dialect>[] = [
    { value: 'auto', label: t('dialect.auto') },
    { value: 'bash', label: t(isWindows ? 'dialect.gitBash' : 'dialect.bash') },
    { value: 'busybox', label: 'BusyBox' },
    { value: 'zsh', label: t('dialect.zsh') },
    { value: 'wsl', label: t('dialect.wsl') },
    { value: 'host', label: t(isWindows ? 'dialect.pwsh' : 'dialect.host') },
  ]
  return choices.map(({ value, label }) =>
    platform === undefined || dialectFitsPlatform(value, platform)
      ? { value, label }
      : {
          value,
          label: t(isWindows ? 'dialect.notOnWindows' : 'dialect.windowsOnly', { name: label }),
          disabled: true,
        },
  )
}
