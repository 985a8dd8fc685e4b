import type { ReactNode } from 'react'
import { JOB_INPUT_TOOL } from '../../shared/job-input.ts'
import { Chevron } from '../chevron.tsx'
import { usePage } from '../context.tsx'
import { Highlighted } from './highlight.tsx'
import { isFailure } from './outcome.ts'
import { plainText, type CommandCall } from './read-call.ts'
import { stateLabel, useCall } from './use-call.ts'

/** One call of a shell tool in a conversation. */
export function Card(props: Record<string, unknown>): ReactNode {
  const { t } = usePage()
  const { toolName, inspect } = props
  const call = useCall(props)
  const state = call && stateLabel(call, t)
  return (
    <details className="ssw-card" open>
      <summary>
        <Chevron />
        <span className="ssw-card-tool">{typeof toolName === 'string' ? toolName : t('title')}</span>
        <span className="ssw-card-description">{call?.description}</span>
        {state && (
          <span className="ssw-card-outcome" data-failed={call.outcome && isFailure(call.outcome)}>
            {state}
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

function Terminal({
  call: { tool, command, endsInput, grammar, output, unsandboxed },
}: {
  call: CommandCall
}): ReactNode {
  const { t, say, settings } = usePage()
  const isTyped = tool === JOB_INPUT_TOOL
  return (
    <>
      {(command !== '' || endsInput || !isTyped) && (
        <pre className="ssw-card-command">
          <span aria-hidden="true">{isTyped ? '›' : '$'}</span>
          <code>{isTyped ? command.replaceAll('\n', '⏎\n') : <Highlighted command={command} grammar={grammar} />}</code>
          {endsInput && <span>{t('card.endOfInput')}</span>}
        </pre>
      )}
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
