import type { ReactNode } from 'react'
import { Chevron } from '../chevron.tsx'
import { usePage } from '../context.tsx'
import { Highlighted } from './highlight.tsx'
import { isUnmatched, Latest, Output, outputRemark, Running, State, WaitLine } from './progress.tsx'
import { plainText } from './read-call.ts'
import { useCardTexts } from './texts.ts'
import { useCall, type ShownCall } from './use-call.ts'

/** One call of a shell tool in a conversation. */
export function Card(props: Record<string, unknown>): ReactNode {
  const [{ t, settings }, texts, call] = [usePage(), useCardTexts(), useCall(props)]
  const { toolName, inspect } = props
  const action = call?.input && (call.command || call.input.endsInput ? texts.typeInto : texts.waitForJob)
  return (
    <details className="ssw-card" open>
      <summary>
        <Chevron />
        {call?.unsandboxed && settings.showSandboxNote && <Tag tone="warning">{texts.noSandbox}</Tag>}
        <span className="ssw-card-tool">{typeof toolName === 'string' ? toolName : t('title')}</span>
        <span className="ssw-card-description">{call?.description || action}</span>
        {call && <Tags call={call} />}
      </summary>
      <div className="ssw-card-body">
        {call ? (
          <Terminal call={call} />
        ) : (
          <Output label={texts.output} text={plainText(props)} ifEmpty={texts.noOutput} />
        )}
        <div className="ssw-card-facts">
          {call?.shell && <span>{call.shell}</span>}
          {call?.directory && <span>{call.directory}</span>}
          <span className="ssw-card-actions">
            {call && <Running call={call} />}
            {typeof inspect === 'function' && (
              <button type="button" onClick={() => void inspect()}>
                {texts.inspect}
              </button>
            )}
          </span>
        </div>
      </div>
    </details>
  )
}

function Tags({ call }: { call: ShownCall }): ReactNode {
  const texts = useCardTexts()
  const { wait, input: { fate } = {} } = call
  return (
    <>
      {fate === 'awaiting-approval' && <Tag>{texts.states[fate]()}</Tag>}
      {fate && fate !== 'awaiting-approval' && (
        <Tag tone={fate === 'failed' ? 'error' : undefined}>{texts.call[fate]}</Tag>
      )}
      {!fate && wait && isUnmatched(wait) && <Tag tone="warning">{texts.unmatched}</Tag>}
      {wait?.ending === 'matched' && <Tag>{texts.matched}</Tag>}
      <State call={call} />
    </>
  )
}

function Tag({ tone, children }: { tone?: 'warning' | 'error'; children: string }): ReactNode {
  return (
    <span className="ssw-card-tag" data-tone={tone}>
      {children}
    </span>
  )
}

function Terminal({ call }: { call: ShownCall }): ReactNode {
  const [{ say, settings }, texts] = [usePage(), useCardTexts()]
  const { command, input, grammar, output, latest, wait, jobId, runningSince, unsandboxed } = call
  const isRunning = runningSince !== undefined
  const remark = outputRemark(call, texts)
  // A job's result says nothing of what it printed later.
  const hasOutput = output !== undefined && (output !== '' || input || jobId === undefined)
  return (
    <>
      {(!input || command !== '' || input.endsInput) && (
        <pre className="ssw-card-command">
          <span aria-hidden="true">{input ? '›' : '$'}</span>
          <code>{input ? asTyped(command) : <Highlighted command={command} grammar={grammar} />}</code>
          {input?.endsInput && <span>{texts.endOfInput}</span>}
        </pre>
      )}
      {latest && <Latest latest={latest} ifEmpty={isRunning ? texts.noOutputYet : texts.noOutput} />}
      {!latest && hasOutput && (
        <Output label={texts.output} text={output} ifEmpty={input ? texts.noNewOutput : texts.noOutput} />
      )}
      {remark && <p className="ssw-card-remark">{remark}</p>}
      {wait && <WaitLine wait={wait} />}
      {unsandboxed && settings.showSandboxNote && (
        <p className="ssw-card-note" role="note">
          {unsandboxed.note ? say(unsandboxed.note) : isRunning ? texts.runsUnsandboxed : texts.unsandboxed}
        </p>
      )}
    </>
  )
}

/** Each key can be seen: a control character as a terminal echoes it. */
function asTyped(text: string): string {
  return text.replace(/\p{Cc}/gu, (key) => {
    const code = key.charCodeAt(0)
    return key === '\n' ? '⏎\n' : code < 0x80 ? `^${String.fromCharCode(code ^ 0x40)}` : `\\x${code.toString(16)}`
  })
}
