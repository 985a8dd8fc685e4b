import { useMemo, type ReactNode } from 'react'
import { Chevron } from '../chevron.tsx'
import { usePage } from '../context.tsx'
import { Highlighted } from './highlight.tsx'
import { isFailure } from './outcome.ts'
import { plainText, readCall, type CommandCall } from './read-call.ts'

/** One call of a shell tool in a conversation. */
export function Card(props: Record<string, unknown>): ReactNode {
  const { t } = usePage()
  const { toolName, phase, block, cwd, inspect } = props
  const call = useMemo(() => readCall({ toolName, phase, block, cwd }), [toolName, phase, block, cwd])
  const outcome = call?.outcome
  return (
    <details className="ssw-card" open>
      <summary>
        <Chevron />
        <span className="ssw-card-tool">{typeof toolName === 'string' ? toolName : t('title')}</span>
        <span className="ssw-card-description">{call?.description}</span>
        {outcome && (
          <span className="ssw-card-outcome" data-failed={isFailure(outcome)}>
            {t(`card.${outcome.state}`, { detail: outcome.detail ?? '' })}
          </span>
        )}
      </summary>
      <div className="ssw-card-body">
        {call ? <Terminal call={call} /> : <Output text={plainText(props)} />}
        <div className="ssw-card-facts">
          {call?.directory && <span>{call.directory}</span>}
          {call?.shell && <span>{call.shell}</span>}
          {typeof inspect === 'function' && (
            <button type="button" onClick={() => void inspect()}>
              {t('card.inspect')}
            </button>
          )}
        </div>
      </div>
    </details>
  )
}

function Terminal({ call: { command, grammar, output, unsandboxed } }: { call: CommandCall }): ReactNode {
  const { t, say, settings } = usePage()
  return (
    <>
      <pre className="ssw-card-command">
        <span aria-hidden="true">$</span>
        <code>
          <Highlighted command={command} grammar={grammar} />
        </code>
      </pre>
      {output !== undefined && <Output text={output} />}
      {unsandboxed && settings.showSandboxNote && (
        <p className="ssw-card-note" role="note">
          {unsandboxed.note ? say(unsandboxed.note) : t('card.unsandboxed')}
        </p>
      )}
    </>
  )
}

/** It takes the focus, so that a keyboard can scroll it. */
function Output({ text }: { text: string }): ReactNode {
  const { t } = usePage()
  return (
    <pre className="ssw-card-output" role="group" aria-label={t('card.output')} tabIndex={0} data-empty={text === ''}>
      {text || t('card.noOutput')}
    </pre>
  )
}
