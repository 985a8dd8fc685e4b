import { useState, type ReactNode } from 'react'
import { isAsChosen } from '../../shared/conversation-shell.ts'
import type { TestResult } from '../../shared/routes.ts'
import type { Settings } from '../../shared/settings.ts'
import { SHELL_LABELS } from '../../shared/shell.ts'
import { usePage, type Page } from '../context.tsx'
import { problemText } from './in-force.ts'
import { Note, type Message } from './note.tsx'
import { useAnswer, type Answer } from './use-answer.ts'

/** What a new conversation gets and why, the Test button, and whatever else is wrong. */
export function StatusLine(): ReactNode {
  const page = usePage()
  const { t, store, settings, drafts, status, statusFailure } = page
  const choice = choiceIn(settings)
  // A result stays only as long as the choice that was tested.
  const [pressed, setPressed] = useState({ choice: '', times: 0 })
  if (pressed.choice !== choice) setPressed({ choice, times: 0 })
  const question = pressed.times > 0 ? JSON.stringify(pressed) : undefined
  const test = useAnswer(question, () => store.ask('test', {}).finally(() => void store.refresh()))
  async function press(): Promise<void> {
    // The click has just left the path field, whose text is the choice that the user means.
    await store.settled()
    setPressed(({ times }) => ({ choice: choiceIn(store.getSnapshot().settings), times: times + 1 }))
  }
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
            disabled={!status?.forecast.shell && !drafts.bashPath && !drafts.busyboxPath}
            onClick={() => void press()}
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
            {problemText(page, warning)}
          </Note>
        ))}
    </div>
  )
}

function choiceIn(settings: Settings): string {
  return JSON.stringify([settings.dialect, settings.bashPath, settings.busyboxPath, settings.wslDistribution])
}

function forecastMessage(page: Page): Message {
  const { t, say, status, statusFailure } = page
  if (statusFailure !== undefined) return { tone: 'error', text: t('statusFailed', { cause: statusFailure }) }
  if (!status) return { tone: 'plain', text: t('forecast.loading') }
  const { reason, shell } = status.forecast
  const values = { reason: [problemText(page, reason), status.source && say(status.source)].join(t('space')).trim() }
  if (reason.code === 'host-chosen') return { tone: 'plain', text: t('forecast', values) }
  if (!shell) return { tone: 'error', text: t('forecast.hostTool', values) }
  return { tone: isAsChosen(status.forecast) ? 'success' : 'warning', text: t('forecast', values) }
}

function testMessage({ value, failure }: Answer<TestResult>, { t, say }: Page): Message {
  if (failure !== undefined) return { tone: 'error', text: t('requestFailed', { cause: failure }) }
  if (!value) return { tone: 'plain', text: t('test.busy') }
  if (!value.ok) return { tone: 'error', text: say(value.reason) }
  const { shell, version, ms } = value
  return { tone: 'success', text: t('test.passed', { name: SHELL_LABELS[shell.kind], version, ms: Math.round(ms) }) }
}
