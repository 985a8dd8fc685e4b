import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react'
import { wouldFileHelp } from '../../shared/busybox.ts'
import { causeOf } from '../ask.ts'
import { usePage } from '../context.tsx'
import { usePolled } from '../use-polled.ts'

const PROGRESS_MS = 250

/** Offers the pinned BusyBox. It draws nothing where a usable one is there already, or DSH is not on Windows. */
export function InstallBusybox(): ReactNode {
  const { t, say, store, settings, status } = usePage()
  const picker = useRef<HTMLInputElement>(null)
  const outcome = useRef<HTMLParagraphElement>(null)
  /** The user's latest click here, once it was answered. */
  const [clicked, setClicked] = useState<{ failure?: string }>()
  const offer = usePolled(
    'busybox',
    useMemo(() => ({}), [status, clicked]),
    () => store.ask('busybox', {}),
    (answer) => (answer?.offer?.progress.step === 'downloading' ? PROGRESS_MS : undefined),
  )?.offer
  const isInstalledNow = clicked !== undefined && offer?.progress.step === 'installed'
  useEffect(() => {
    if (!isInstalledNow) return
    // The button has gone, and the keyboard would start again from the top of the page.
    if (document.activeElement === document.body) outcome.current?.focus()
    // A path that is set wins over what is found, and this one does not work.
    void (offer.isNeeded && settings.busyboxPath ? store.save('busyboxPath', '') : store.refresh())
  }, [isInstalledNow])
  if (!offer || !(offer.isNeeded || isInstalledNow)) return null

  function send(request: () => Promise<unknown>): void {
    request().then(
      () => setClicked({}),
      (error) => setClicked({ failure: t('requestFailed', { cause: causeOf(error) }) }),
    )
  }

  const { release, progress, isNeeded } = offer
  const size = kilobytes(release.bytes)
  const isBusy = progress.step === 'downloading'
  const failure = clicked?.failure ?? (progress.step === 'failed' ? say(progress.reason) : undefined)
  const terms = t('install.offer', { version: release.version, size, site: new URL(release.url).host })
  return (
    <div className="ssw-install" role="group" aria-label={t('install')}>
      {isNeeded && (
        <div className="ssw-install-line">
          <p>{settings.busyboxPath ? `${terms}${t('space')}${t('install.replaces')}` : terms}</p>
          <button
            type="button"
            data-primary={!isBusy}
            // The second click of a double click would land on Cancel.
            onClick={({ detail }) =>
              detail < 2 && send(() => store.ask('busybox', { action: isBusy ? 'cancel' : 'download' }))
            }
          >
            {t(isBusy ? 'cancel' : 'install')}
          </button>
        </div>
      )}
      {isBusy && (
        <label className="ssw-install-line">
          <progress max={release.bytes} value={progress.receivedBytes || undefined} />
          {t('install.progress', { received: kilobytes(progress.receivedBytes), size })}
        </label>
      )}
      <p ref={outcome} tabIndex={-1} aria-live="polite" data-outcome={failure ? 'failed' : 'installed'}>
        {failure ?? (isInstalledNow && progress.step === 'installed' && t('install.done', { path: progress.path }))}
      </p>
      {progress.step === 'failed' && wouldFileHelp(progress.reason) && (
        <div className="ssw-install-line">
          <p>
            {t('install.byHand')}{' '}
            <a href={release.url} target="_blank" rel="noreferrer">
              {release.url}
            </a>
          </p>
          <button type="button" onClick={() => picker.current?.click()}>
            {t('install.choose')}
          </button>
          <input
            ref={picker}
            type="file"
            hidden
            onChange={({ target }) => {
              // One byte too many is enough to show that a file is too large.
              const file = target.files?.[0]?.slice(0, release.bytes + 1)
              if (file) send(async () => store.ask('busybox', { file: await base64Of(file) }))
              target.value = ''
            }}
          />
        </div>
      )}
    </div>
  )
}

function kilobytes(bytes: number): number {
  return Math.round(bytes / 1024)
}

async function base64Of(file: Blob): Promise<string> {
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(''))
}
