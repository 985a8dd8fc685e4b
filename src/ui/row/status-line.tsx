import { useState, type ReactNode } from 'react'
import { isAsChosen } from '../../shared/conversation-shell.ts'
import type { TestResult } from '../../shared/routes.ts'
import { SHELL_LABELS } from '../../shared/shell.ts'
import { causeOf } from '../ask.ts'
import { usePage, type Page } from '../context.tsx'
import type { SettingsState } from '../settings-store.ts'
import { problemText } from './problem-text.ts'
import { Note, type Message } from './note.tsx'
import type { Answer } from './use-answer.ts'

/** What a new conversation gets and why, the Test button, and whatever else is wrong. */
export function StatusLine(): ReactNode {
  const page = usePage()
  const { t, say, store, drafts, status, statusFailure } = page
  const [tested, setTested] = useState<Answer<TestResult> & { subject: string }>()
  if (tested && tested.subject !== subjectOf(page) && (tested.value || tested.failure)) setTested(undefined)
  async function press(): Promise<void> {
    // The click has just left the path field, whose text is the choice that the user means.
    await store.settled()
    const choice = choiceIn(store.getSnapshot())
    setTested({ subject: choice })
    const answer = await store.ask('test', {}).then(
      (value) => ({ value }),
      (error) => ({ failure: causeOf(error) }),
    )
    // The test can itself change the forecast.
    await store.refresh()
    const state = store.getSnapshot()
    setTested(choiceIn(state) === choice ? { ...answer, subject: subjectOf(state) } : undefined)
  }
  const forecast = forecastMessage(page)
  const result = tested && testMessage(tested, page)
  const warnings = status ? [...status.problems.map(({ reason }) => reason), ...status.silencedHooks] : []
  return (
    <div>
      <div className="ssw-line">
        <p className="ssw-forecast" role="status" data-tone={forecast.tone}>
          {forecast.text}
          {statusFailure === undefined && status?.source && <span> {say(status.source)}</span>}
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

function choiceIn({ settings }: SettingsState): string {
  return JSON.stringify([settings.dialect, settings.bashPath, settings.busyboxPath, settings.wslDistribution])
}

/** A result stays only as long as what was tested: the choice, the program that it leads to, and the permission. */
function subjectOf(state: SettingsState): string {
  return JSON.stringify([choiceIn(state), state.status?.forecast])
}

function forecastMessage(page: Page): Message {
  const { t, status, statusFailure } = page
  if (statusFailure !== undefined) return { tone: 'error', text: t('statusFailed', { cause: statusFailure }) }
  if (!status) return { tone: 'plain', text: t('forecast.loading') }
  const { reason, shell } = status.forecast
  const values = { reason: problemText(page, reason) }
  if (reason.code === 'host-chosen') return { tone: 'plain', text: t('forecast', values) }
  if (!shell) return { tone: 'error', text: t('forecast.hostTool', values) }
  // Green only for a shell that has started under this permission.
  const tone = isAsChosen(status.forecast) ? (status.isTried ? 'success' : 'plain') : 'warning'
  return { tone, text: t('forecast', values) }
}

function testMessage({ value, failure }: Answer<TestResult>, { t, say }: Page): Message {
  if (failure !== undefined) return { tone: 'error', text: t('requestFailed', { cause: failure }) }
  if (!value) return { tone: 'plain', text: t('test.busy') }
  if (!value.ok) return { tone: 'error', text: say(value.reason) }
  const { shell, version, ms } = value
  return { tone: 'success', text: t('test.passed', { name: SHELL_LABELS[shell.kind], version, ms: Math.round(ms) }) }
}
