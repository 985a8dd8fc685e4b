import { useEffect, useState, type CSSProperties, type ReactElement } from 'react'
import type { TextKey } from './locales.ts'

const CONFIRMATION_MS = 4000

const ROW: CSSProperties = {
  display: 'flex',
  justifyContent: 'center',
  alignItems: 'baseline',
  gap: 8,
  fontSize: 12,
  lineHeight: '20px',
  color: 'var(--dsw-alias-label-tertiary, #81858c)',
}

const BUTTON: CSSProperties = {
  padding: '0 8px',
  border: '1px solid var(--dsw-alias-border-l2, #8884)',
  borderRadius: 6,
  background: 'none',
  color: 'var(--dsw-alias-label-secondary, inherit)',
  font: 'inherit',
  cursor: 'pointer',
}

export interface ConversationTools {
  canReset(): Promise<boolean>
  reset(): Promise<void>
}

interface Props {
  tools: ConversationTools
  t(key: TextKey): string
}

type Progress = 'idle' | 'busy' | 'done' | { error: string }

/** Shows only in a conversation that is in deep mode. */
export function ResetButton({ tools, t }: Props): ReactElement | null {
  const [shownFor, setShownFor] = useState<ConversationTools>()
  const [progress, setProgress] = useState<Progress>('idle')

  useEffect(() => {
    let isCurrent = true
    setProgress('idle')
    void tools
      .canReset()
      .catch(() => false)
      .then((isDeep) => isCurrent && isDeep && setShownFor(tools))
    return () => void (isCurrent = false)
  }, [tools])

  useEffect(() => {
    const timer = progress === 'done' ? setTimeout(() => setProgress('idle'), CONFIRMATION_MS) : undefined
    return () => clearTimeout(timer)
  }, [progress])

  function reset(): void {
    setProgress('busy')
    tools.reset().then(
      () => setProgress('done'),
      (error: Error) => setProgress({ error: error.message }),
    )
  }

  if (shownFor !== tools) return null
  return (
    <div style={ROW}>
      <span>{t('mode')}</span>
      <button type="button" style={BUTTON} title={t('explanation')} disabled={progress === 'busy'} onClick={reset}>
        {t('reset')}
      </button>
      <span role="status">
        {progress === 'done' && t('done')}
        {typeof progress === 'object' && `${t('failed')} ${progress.error}`}
      </span>
    </div>
  )
}
