import { useState, type ReactNode } from 'react'
import { causeOf } from '../ask.ts'
import { usePage } from '../context.tsx'
import { Note, type Message } from './note.tsx'
import { useAnswer } from './use-answer.ts'

/** `doctor`, for those who have no terminal. */
export function Report(): ReactNode {
  const { t, store } = usePage()
  const [runs, setRuns] = useState(0)
  const [copied, setCopied] = useState<Message>()
  const { value, failure } = useAnswer(runs > 0 ? String(runs) : undefined, () =>
    store.settled().then(() => store.ask('doctor', {})),
  )
  const progress = runs > 0 && !value ? t('report.busy') : undefined
  const message: Partial<Message> =
    failure === undefined
      ? (copied ?? { text: progress })
      : { tone: 'error', text: t('requestFailed', { cause: failure }) }

  function run(): void {
    setCopied(undefined)
    setRuns(runs + 1)
  }

  async function copy(report: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(report)
      setCopied({ tone: 'success', text: t('report.copied') })
    } catch (error) {
      setCopied({ tone: 'error', text: t('report.notCopied', { cause: causeOf(error) }) })
    }
  }

  return (
    <div>
      <div className="ssw-field">
        <div className="ssw-words">
          <p>{t('report.help')}</p>
        </div>
        <button type="button" className="ssw-button" onClick={run}>
          {t('report.run')}
        </button>
        {value && (
          <button type="button" className="ssw-button" onClick={() => void copy(value.report)}>
            {t('report.copy')}
          </button>
        )}
      </div>
      <Note tone={message.tone}>{message.text}</Note>
      {value && (
        <pre className="ssw-report" role="group" aria-label={t('group.report')} tabIndex={0}>
          {value.report}
        </pre>
      )}
    </div>
  )
}
