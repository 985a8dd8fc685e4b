import { useEffect, type PointerEvent, type ReactNode } from 'react'
import { usePage } from '../context.tsx'
import { InstallBusybox } from '../install/install-busybox.tsx'
import { usePolled } from '../use-polled.ts'
import { Advanced } from './advanced.tsx'
import { DialectMenu, DistributionMenu } from './shell-menus.tsx'
import { ShellPath } from './shell-path.tsx'
import { Note } from './note.tsx'
import { StatusLine } from './status-line.tsx'

const POLL_MS = 3000

/** Settings → General → Terminal tool. */
export function Row(): ReactNode {
  const { t, store, settings, status, access } = usePage()
  const mayUseBusybox = settings.dialect === 'busybox' || (settings.dialect === 'auto' && status?.platform === 'win32')
  useEffect(() => void store.refresh({ keepHooks: false }), [store])
  useEffect(() => {
    if (status?.forecast.shell && !status.isTried) void store.refresh({ tryShell: true })
  }, [store, status])
  // The forecast also depends on things that change elsewhere, such as the files on disk.
  usePolled(
    'status',
    store,
    () => store.refresh({ tryShell: true }),
    () => POLL_MS,
  )
  return (
    <div className="ssw-row" role="group" aria-label={t('title')} data-access={access} onPointerDown={holdClick}>
      <DialectMenu />
      {(settings.dialect === 'auto' || settings.dialect === 'bash') && <ShellPath setting="bashPath" />}
      {settings.dialect === 'wsl' && <DistributionMenu />}
      {mayUseBusybox && <ShellPath setting="busyboxPath" />}
      {mayUseBusybox && <InstallBusybox />}
      <StatusLine />
      {(access === 'read-only' || access === 'unavailable') && <Note tone="warning">{t(`access.${access}`)}</Note>}
      <Advanced />
    </div>
  )
}

/** Leaving a field can add or remove a line, which moves the control from under a pointer that is still down. */
function holdClick({ target, pointerId }: PointerEvent): void {
  if (!document.activeElement?.matches('.ssw-input') || !(target instanceof Element)) return
  target.closest('button, label, summary, .ssw-switch')?.setPointerCapture(pointerId)
}
