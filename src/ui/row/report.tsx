import { useState, type ReactNode } from 'react'
import { DETAIL_NAMES, summaryOf, type Check } from '../../shared/checks.ts'
import type { Language } from '../../shared/words.ts'
import { causeOf } from '../ask.ts'
import { usePage, type Translate } from '../context.tsx'
import { usePolled } from '../use-polled.ts'
import { Note, type Message } from './note.tsx'

const PROGRESS_MS = 400
const TONES = { ok: 'success', info: 'plain', warn: 'warning', skip: 'warning', fail: 'error' } as const
/** What needs the user's attention, worst first. */
const TROUBLES = ['fail', 'warn', 'skip']

/** `doctor --verify`, for those who have no terminal. */
export function Report(): ReactNode {
  const { t, store, statusFailure } = usePage()
  const language = languageOf(t)
  const [clicks, setClicks] = useState(0)
  const [message, setMessage] = useState<Message>()
  const [isShownAsText, showAsText] = useState(false)
  const run = usePolled(
    'checks',
    `${clicks} ${statusFailure}`,
    () => store.ask('checks', {}),
    (answer) => (answer?.run?.state === 'running' ? PROGRESS_MS : undefined),
  )?.run
  const isRunning = run?.state === 'running'

  async function startOrCancel(): Promise<void> {
    setMessage(undefined)
    try {
      await store.settled()
      await store.ask('checks', { action: isRunning ? 'cancel' : 'start' })
    } catch (error) {
      setMessage({ tone: 'error', text: t('requestFailed', { cause: causeOf(error) }) })
    }
    setClicks((count) => count + 1)
  }

  async function copy(report: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(report)
      setMessage({ tone: 'success', text: t('report.copied') })
    } catch (error) {
      setMessage({ tone: 'error', text: t('report.notCopied', { cause: causeOf(error) }) })
      showAsText(true)
    }
  }

  const checks = run?.checks ?? []
  const troubles = TROUBLES.flatMap((status) => checks.filter((check) => check.status === status))
  const others = checks.filter(({ status }) => !TROUBLES.includes(status))
  const report = run?.report?.[language]
  const tone = troubles[0] ? TONES[troubles[0].status] : run?.state === 'done' ? 'success' : 'plain'
  return (
    <div className="ssw-checks">
      <div className="ssw-field">
        <div className="ssw-words">
          <p>{t('report.help')}</p>
        </div>
        {/* The second click of a double click would land on Cancel. */}
        <button type="button" className="ssw-button" onClick={({ detail }) => detail < 2 && void startOrCancel()}>
          {t(isRunning ? 'cancel' : 'report.run')}
        </button>
        {report && (
          <button type="button" className="ssw-button" onClick={() => void copy(report)}>
            {t('report.copy')}
          </button>
        )}
      </div>
      {isRunning && (
        <label className="ssw-progress">
          <progress max={run.total || undefined} value={run.total ? checks.length : undefined} />
          {run.total ? t('report.progress', { done: checks.length, total: run.total }) : t('report.busy')}
        </label>
      )}
      <Note tone={tone}>{run && !isRunning && summaryOf(run, language)}</Note>
      <Note tone={message?.tone}>{message?.text}</Note>
      {isShownAsText && report && (
        <pre className="ssw-report" role="group" aria-label={t('group.report')} tabIndex={0}>
          {report}
        </pre>
      )}
      <CheckList checks={troubles} />
      {others.length > 0 && (
        <details>
          <summary>{t('report.others')}</summary>
          <CheckList checks={others} />
        </details>
      )}
    </div>
  )
}

function CheckList({ checks }: { checks: Check[] }): ReactNode {
  const { t, say } = usePage()
  return (
    <ul>
      {checks.map(({ status, subject, message, detail, fix }, index) => (
        <li key={index} data-tone={TONES[status]}>
          <p>
            <b>{t(`check.${status}`)}</b> {say(message)} {subject && <small>{say(subject)}</small>}
          </p>
          {detail && (
            <dl>
              {(['command', 'expected', 'got'] as const).map((name) => (
                <div key={name}>
                  <dt>{say(DETAIL_NAMES[name])}</dt>
                  <dd>{detail[name] || t('report.nothing')}</dd>
                </div>
              ))}
            </dl>
          )}
          {/* As it is, since it can hold YAML to paste. */}
          {fix && <p className="ssw-fix">{fix[languageOf(t)]}</p>}
        </li>
      ))}
    </ul>
  )
}

function languageOf(t: Translate): Language {
  return t('language') === 'zh' ? 'zh' : 'en'
}
