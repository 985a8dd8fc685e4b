import { useEffect, useState, type ReactNode } from 'react'
import { describeDisabled, RESET_COMMAND } from '../../shared/deep.ts'
import { causeOf } from '../ask.ts'
import { useLive } from '../live/use-live.tsx'
import { languageOf, type Translate } from './locales.ts'

const CONFIRMATION_MS = 4000

type Progress = 'idle' | 'busy' | 'done' | { error: string }

interface Props {
  sessionId: string
  session?: { blank?: boolean; running?: boolean; composerPhase?: string }
  run(command: string): Promise<void>
  t: Translate
}

/** Under the composer of a deep conversation: which tools are off, and the way to bring them back. */
export function Strip({ sessionId, session, run, t }: Props): ReactNode {
  const [progress, setProgress] = useState<Progress>('idle')
  const subject = { kind: 'deep', sessionId } as const
  const { value: mode } = useLive(subject)
  // Tools fail only during a turn.
  useLive(subject, mode?.isOn === true && session?.running !== false)

  useEffect(() => setProgress('idle'), [sessionId])
  useEffect(() => {
    const timer = progress === 'done' ? setTimeout(() => setProgress('idle'), CONFIRMATION_MS) : undefined
    return () => clearTimeout(timer)
  }, [progress])

  function reset(): void {
    setProgress('busy')
    run(RESET_COMMAND).then(
      () => setProgress('done'),
      (error) => setProgress({ error: causeOf(error) }),
    )
  }

  if (!mode?.isOn) return null
  const { disabled } = mode
  const causes = disabled.map((tool) => describeDisabled(tool)[languageOf(t)])
  return (
    <div className="ssw-deep-strip" role="group" aria-label={t('mode')}>
      <span>{t('mode')}</span>
      {disabled.length > 0 && (
        <span className="ssw-deep-off" title={causes.join('\n')}>
          {t('disabled', { count: disabled.length, names: disabled.map(({ tool }) => tool).join(', ') })}
        </span>
      )}
      <button type="button" title={t('explanation')} disabled={progress === 'busy'} onClick={reset}>
        {t('reset')}
      </button>
      <span role="status">
        {progress === 'done' && t('done')}
        {typeof progress === 'object' && `${t('failed')} ${progress.error}`}
      </span>
    </div>
  )
}

/** DSH draws nothing under the composer of a blank conversation, so there the strip goes above it. */
export function StripWhileBlank(props: Props): ReactNode {
  return props.session?.blank && props.session.composerPhase === 'blank' ? <Strip {...props} /> : null
}
