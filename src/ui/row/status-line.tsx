import { useState, type ReactNode } from 'react'
import type { TestResult } from '../../shared/routes.ts'
import { SHELL_LABELS } from '../../shared/shell.ts'
import { usePage, type Page } from '../context.tsx'
import { Note, type Message } from './note.tsx'
import { useAnswer, type Answer } from './use-answer.ts'

/** What a new conversation gets and why, the Test button, and whatever else is wrong. */
export function StatusLine(): ReactNode {
  const page = usePage()
  const { t, say, store, settings, status, statusFailure } = page
  const choice = JSON.stringify([settings.dialect, settings.bashPath, settings.wslDistribution])
  // A result stays only as long as the choice that was tested.
  const [pressed, setPressed] = useState({ choice: '', times: 0 })
  if (pressed.choice !== choice) setPressed({ choice, times: 0 })
  const question = pressed.times > 0 ? JSON.stringify(pressed) : undefined
  const test = useAnswer(question, () => store.settled().then(() => store.ask('test', {})))
  const forecast = forecastMessage(page)
  const result = question === undefined ? undefined : testMessage(test, page)
  const warnings = status ? [...status.problems.map(({ reason }) => reason), ...status.silencedHooks] : []
  return (
    <div>
      <div className="ssw-line">
        <p className="ssw-forecast" role="status" data-tone={forecast.tone}>
          {forecast.text}
        </p>
        {statusFailure === undefined ? (
          <button
            type="button"
            className="ssw-button"
            disabled={!status?.forecast.shell}
            onClick={() => setPressed({ choice, times: pressed.times + 1 })}
          >
            {t('test')}
          </button>
        ) : (
          <button type="button" className="ssw-button" onClick={() => void store.refresh()}>
            {t('retry')}
          </button>
        )}
      </div>
      <Note tone={result?.tone}>{result?.text}</Note>
      {warnings
        .filter((warning) => warning.en !== status?.forecast.reason.en)
        .map((warning, index) => (
          <Note key={index} tone="warning">
            {say(warning)}
          </Note>
        ))}
    </div>
  )
}

function forecastMessage({ t, say, status, statusFailure }: Page): Message {
  if (statusFailure !== undefined) return { tone: 'error', text: t('statusFailed', { cause: statusFailure }) }
  if (!status) return { tone: 'plain', text: t('forecast.loading') }
  const { placement, reason, shell } = status.forecast
  const values = { reason: say(reason) }
  if (reason.code === 'host-chosen') return { tone: 'plain', text: t('forecast', values) }
  if (!shell) return { tone: 'error', text: t('forecast.hostTool', values) }
  return { tone: placement === 'replace' ? 'success' : 'warning', text: t('forecast', values) }
}

function testMessage({ value, failure }: Answer<TestResult>, { t, say }: Page): Message {
  if (failure !== undefined) return { tone: 'error', text: t('requestFailed', { cause: failure }) }
  if (!value) return { tone: 'plain', text: t('test.busy') }
  if (!value.ok) return { tone: 'error', text: say(value.reason) }
  const { shell, version, ms } = value
  return { tone: 'success', text: t('test.passed', { name: SHELL_LABELS[shell.kind], version, ms: Math.round(ms) }) }
}
