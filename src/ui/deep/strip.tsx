import { useEffect, useState, type ReactNode } from 'react'
import { describeDisabled, RESET_COMMAND, type DisabledTool } from '../../shared/deep.ts'
import { causeOf } from '../ask.ts'
import type { DeepConversation } from './conversation.ts'
import { languageOf, type Translate } from './locales.ts'

const CONFIRMATION_MS = 4000
/** DSH carries no events of a plugin to its page. */
const REFRESH_MS = 2000

type Progress = 'idle' | 'busy' | 'done' | { error: string }

/** Under the composer of a deep conversation: which tools are off, and the way to bring them back. */
export function Strip({ conversation, t }: { conversation: DeepConversation; t: Translate }): ReactNode {
  const [progress, setProgress] = useState<Progress>('idle')
  const disabled = useDisabledTools(conversation, progress === 'done')

  useEffect(() => setProgress('idle'), [conversation])
  useEffect(() => {
    const timer = progress === 'done' ? setTimeout(() => setProgress('idle'), CONFIRMATION_MS) : undefined
    return () => clearTimeout(timer)
  }, [progress])

  function reset(): void {
    setProgress('busy')
    conversation.run(RESET_COMMAND).then(
      () => setProgress('done'),
      (error) => setProgress({ error: causeOf(error) }),
    )
  }

  if (!disabled) return null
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

/** Nothing unless the conversation is known to be deep. A change of `trigger` asks at once. */
function useDisabledTools(conversation: DeepConversation, trigger: unknown): DisabledTool[] | undefined {
  const [known, setKnown] = useState<{ conversation: DeepConversation; disabled: DisabledTool[] }>()
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    let isCurrent = true
    async function refresh(isOpen: boolean): Promise<void> {
      try {
        if (!isOpen && !(await conversation.isDeep())) return
        const disabled = isOpen && document.hidden ? undefined : await conversation.disabledTools()
        if (isCurrent && disabled) setKnown({ conversation, disabled })
        isOpen = true
      } catch {
        // DSH may be restarting, and must then open the conversation again.
        isOpen = false
      }
      if (isCurrent) timer = setTimeout(refresh, REFRESH_MS, isOpen)
    }
    void refresh(false)
    return () => {
      isCurrent = false
      clearTimeout(timer)
    }
  }, [conversation, trigger])
  return known?.conversation === conversation ? known.disabled : undefined
}
