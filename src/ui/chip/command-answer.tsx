import { useEffect, type ReactNode } from 'react'
import { usePage } from '../context.tsx'

interface Props {
  sessionId?: string
  session?: { blank?: boolean }
  useProjection?(name: 'permissions'): unknown
}

/** DSH shows a command's answer among the messages, which a blank conversation does not show. */
export function CommandAnswer({ sessionId, session, useProjection }: Props): ReactNode {
  const { t, store, status, lastCommand } = usePage()
  const permission = JSON.stringify(useProjection?.('permissions'))
  // An answer is true of the permission and the settings that it was given under.
  useEffect(() => () => store.noteCommand(undefined), [store, permission, status?.forecast.reason.en])
  if (!session?.blank || !lastCommand?.text || lastCommand.sessionId !== sessionId) return null
  return (
    <div className="ssw-answer" role="status" data-failed={lastCommand.isError}>
      <code>/{lastCommand.name}</code>
      <p>{lastCommand.text}</p>
      <button type="button" aria-label={t('close')} onClick={() => store.noteCommand(undefined)}>
        ×
      </button>
    </div>
  )
}
