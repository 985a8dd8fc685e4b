import { useId, useMemo, useRef, useState, type CSSProperties, type ReactNode } from 'react'
import type { ConversationShell, ShellPick } from '../../shared/conversation-shell.ts'
import { causeOf } from '../ask.ts'
import { Chevron } from '../chevron.tsx'
import { usePage } from '../context.tsx'
import { dialectChoices } from '../row/shell-menus.tsx'
import { usePolled } from '../use-polled.ts'

/** For what the page hears nothing of, such as a shell that fails to start. */
const POLL_MS = 2000
const PANEL_WIDTH = 320
const MARGIN = 8

interface Props {
  sessionId?: string
  useProjection?(name: 'permissions'): unknown
}

/** This conversation's shell, beside DSH's permission chip. */
export function Chip({ sessionId, useProjection }: Props): ReactNode {
  const { t, say, store, status, lastCommand } = usePage()
  const id = useId()
  const panel = useRef<HTMLDivElement>(null)
  const [place, setPlace] = useState<CSSProperties>()
  const [picked, setPicked] = useState<{ sessionId?: string; refusal?: string }>()
  const permission = useProjection?.('permissions')
  const cue = useMemo(() => ({}), [permission, status, lastCommand, picked, place])
  const ask = (): Promise<{ conversation: ConversationShell | null }> =>
    store.ask('conversation', { sessionId: sessionId ?? '' })
  const conversation = usePolled(sessionId, cue, ask, () => POLL_MS)?.conversation
  if (!conversation || !sessionId) return null

  async function pick(dialect: ShellPick): Promise<void> {
    const refusal = await store.ask('pick', { sessionId: sessionId ?? '', dialect }).then(
      (answer) => (answer.refusal ? say(answer.refusal) : undefined),
      (error) => t('requestFailed', { cause: causeOf(error) }),
    )
    setPicked({ sessionId, refusal })
    if (refusal) return
    panel.current?.hidePopover()
    store.noteCommand(undefined)
  }

  const { name, sandbox, isAmiss, decision, source, lock } = conversation
  const state = sandbox && t(`chip.sandbox.${sandbox}`)
  const label = [say(name), state].filter(Boolean).join(' · ')
  return (
    <>
      <button
        type="button"
        className="ssw-chip"
        data-amiss={isAmiss}
        aria-label={t('chip', { label })}
        title={say(decision.reason)}
        // React 18's types know neither of the two attributes.
        {...{ popoverTarget: id }}
        onClick={({ currentTarget }) => {
          setPicked(undefined)
          setPlace(beside(currentTarget.getBoundingClientRect()))
        }}
      >
        <Icon isAmiss={isAmiss} />
        <span>{say(name)}</span>
        {state && <span className="ssw-chip-state">{state}</span>}
        <Chevron />
      </button>
      <div
        id={id}
        ref={panel}
        className="ssw-panel"
        style={place}
        role="group"
        aria-label={t('chip.panel')}
        {...{ popover: 'auto' }}
      >
        <strong>{label}</strong>
        <p>{say(decision.reason)}</p>
        <p className="ssw-panel-faint">{[...source, lock ?? []].flat().map(say).join(t('space'))}</p>
        {!lock && <Picks conversation={conversation} onPick={(dialect) => void pick(dialect)} />}
        <p role="alert">{picked?.sessionId === sessionId && picked.refusal}</p>
      </div>
    </>
  )
}

function Picks({
  conversation,
  onPick,
}: {
  conversation: ConversationShell
  onPick(pick: ShellPick): void
}): ReactNode {
  const { t } = usePage()
  const dialects = dialectChoices(conversation.platform, t).filter(({ disabled }) => !disabled)
  const current = conversation.pick === 'pwsh' ? 'host' : conversation.pick
  return (
    <div className="ssw-picks">
      {[{ value: 'default', label: t('chip.default') } as const, ...dialects].map(({ value, label }) => (
        <button key={value} type="button" aria-pressed={value === current} onClick={() => onPick(value)}>
          {label}
        </button>
      ))}
    </div>
  )
}

/** On the side with more room, and inside the window. */
function beside({ top, bottom, left }: DOMRect): CSSProperties {
  const width = Math.min(PANEL_WIDTH, innerWidth - 2 * MARGIN)
  const [above, below] = [top, innerHeight - bottom]
  return {
    width,
    left: Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN)),
    maxHeight: Math.max(above, below) - 2 * MARGIN,
    ...(above > below ? { bottom: innerHeight - top + MARGIN / 2 } : { top: bottom + MARGIN / 2 }),
  }
}

function Icon({ isAmiss }: { isAmiss: boolean }): ReactNode {
  const path = isAmiss ? 'M7 1.8 12.8 12H1.2ZM7 5.6v3M7 10.2v.1' : 'M1.2 2.2h11.6v9.6H1.2ZM3.8 5l2 2-2 2M7.4 9h2.8'
  return (
    <svg className="ssw-chip-icon" width="14" height="14" viewBox="0 0 14 14" aria-hidden="true">
      <path d={path} fill="none" stroke="currentColor" strokeWidth="1.2" strokeLinecap="round" strokeLinejoin="round" />
    </svg>
  )
}
