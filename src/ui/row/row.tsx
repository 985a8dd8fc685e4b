import { useEffect, type ReactNode } from 'react'
import { usePage } from '../context.tsx'
import { Advanced } from './advanced.tsx'
import { BashPath } from './bash-path.tsx'
import { DialectMenu, DistributionMenu } from './shell-menus.tsx'
import { Note } from './note.tsx'
import { StatusLine } from './status-line.tsx'

/** Settings → General → Terminal tool. */
export function Row(): ReactNode {
  const { t, store, settings, access } = usePage()
  // The forecast also depends on things that change elsewhere, such as the default permission mode.
  useEffect(() => void store.refresh(), [store])
  return (
    <div className="ssw-row" role="group" aria-label={t('title')} data-access={access}>
      <DialectMenu />
      {(settings.dialect === 'auto' || settings.dialect === 'bash') && <BashPath />}
      {settings.dialect === 'wsl' && <DistributionMenu />}
      <StatusLine />
      {(access === 'read-only' || access === 'unavailable') && <Note tone="warning">{t(`access.${access}`)}</Note>}
      <Advanced />
    </div>
  )
}
