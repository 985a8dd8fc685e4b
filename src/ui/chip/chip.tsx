import {
  useEffect,
  useId,
  useRef,
  useState,
  type CSSProperties,
  type FocusEvent,
  type KeyboardEvent,
  type ReactNode,
} from 'react'
import type { ConversationShell, ShellPick } from '../../shared/conversation-shell.ts'
import { causeOf } from '../ask.ts'
import { Chevron } from '../chevron.tsx'
import { usePage } from '../context.tsx'
import { InstallBusybox } from '../install/install-busybox.tsx'
import { useLive, useUpdates } from '../live/use-live.tsx'
import { dialectChoices } from '../row/shell-menus.tsx'
import { useChipTexts } from './texts.ts'

/** The offer of BusyBox comes with a long reason. */
const PANEL_WIDTH = { plain: 320, withOffer: 620 }
const MARGIN = 8
const ITEM = '[role=menuitemradio]'

export interface ChipProps {
  sessionId?: string
  session?: { running?: boolean }
  useProjection?(name: 'permissions'): unknown
  /** Is told which conversation the page shows. */
  onShow(sessionId: string | undefined, conversation: ConversationShell | null | undefined): void
}

/** This conversation's shell, beside DSH's permission chip. */
export function Chip({ sessionId, session, useProjection, onShow }: ChipProps): ReactNode {
  const updates = useUpdates()
  const { value } = useLive(sessionId === undefined ? undefined : { kind: 'shell', sessionId })
  const permission = JSON.stringify(useProjection?.('permissions'))
  useEffect(() => updates.refresh({ kind: 'shell' }), [updates, permission, session?.running])
  useEffect(() => onShow(sessionId, value), [onShow, sessionId, value])
  return value && sessionId ? <ChipOf key={sessionId} sessionId={sessionId} conversation={value} /> : null
}

function ChipOf({ sessionId, conversation }: { sessionId: string; conversation: ConversationShell }): ReactNode {
  const [{ t, say, store }, texts, updates, id] = [usePage(), useChipTexts(), useUpdates(), useId()]
  const chip = useRef<HTMLButtonElement>(null)
  const panel = useRef<HTMLDivElement>(null)
  const [place, setPlace] = useState<CSSProperties>()
  const [refusal, setRefusal] = useState<string>()
  // It stays until the panel closes, so that its last words and the focus do.
  const [offersInstall, setOffersInstall] = useState(false)
  const [isOpen, setOpen] = useState(false)
  const { needsBusybox, name, shortName, sandbox, isAmiss, decision, source, lock, lastRan } = conversation

  useEffect(() => {
    const element = panel.current
    const onToggle = (event: Event): void => {
      const opens = (event as ToggleEvent).newState === 'open'
      setOpen(opens)
      if (!opens) return
      setRefusal(undefined)
      updates.refresh({ kind: 'shell' })
      element?.querySelector<HTMLElement>(`${ITEM}[tabindex='0']`)?.focus()
    }
    element?.addEventListener('toggle', onToggle)
    return () => element?.removeEventListener('toggle', onToggle)
  }, [updates])

  useEffect(() => setOffersInstall((offered) => isOpen && (offered || needsBusybox)), [isOpen, needsBusybox])

  async function pick(dialect: ShellPick): Promise<void> {
    const why = await store.ask('pick', { sessionId, dialect }).then(
      (answer) => (answer.refusal ? say(answer.refusal) : undefined),
      (error) => t('requestFailed', { cause: causeOf(error) }),
    )
    setRefusal(why)
    updates.refresh({ kind: 'shell' })
    if (why) return
    panel.current?.hidePopover()
    store.noteCommand(undefined)
  }

  function closeIfLeft({ relatedTarget }: FocusEvent): void {
    if (relatedTarget && relatedTarget !== chip.current && !panel.current?.contains(relatedTarget))
      panel.current?.hidePopover()
  }

  const state = sandbox && texts.sandbox[sandbox]
  const label = [say(name), state].filter(Boolean).join(' · ')
  return (
    <>
      <button
        ref={chip}
        type="button"
        className="ssw-chip"
        data-amiss={isAmiss}
        aria-label={texts.chip(label)}
        title={say(decision.reason)}
        // React 18's types know neither of the two attributes.
        {...{ popoverTarget: id }}
        onClick={({ currentTarget }) => setPlace(beside(currentTarget.getBoundingClientRect(), needsBusybox))}
        onKeyDown={(event) => {
          if (!['ArrowDown', 'ArrowUp'].includes(event.key) || panel.current?.matches(':popover-open')) return
          event.preventDefault()
          event.currentTarget.click()
        }}
        onBlur={closeIfLeft}
      >
        <Icon isAmiss={isAmiss} />
        <abbr>{shortName}</abbr>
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
        aria-label={texts.panel}
        {...{ popover: 'auto' }}
        onBlur={closeIfLeft}
      >
        <div className="ssw-panel-about">
          <strong>{label}</strong>
          <p>{say(decision.reason)}</p>
          {lastRan && <p>{texts.lastRan(lastRan)}</p>}
          <p className="ssw-panel-faint">{[...source, lock ?? []].flat().map(say).join(t('space'))}</p>
        </div>
        {offersInstall && (
          <div className="ssw-panel-install">
            <InstallBusybox />
          </div>
        )}
        {!lock && <Picks conversation={conversation} onPick={(dialect) => void pick(dialect)} />}
        <p role="alert">{refusal}</p>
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
  const [{ t }, texts] = [usePage(), useChipTexts()]
  const dialects = dialectChoices(conversation.platform, t).filter(({ disabled }) => !disabled)
  const current = conversation.pick === 'pwsh' ? 'host' : conversation.pick
  return (
    <div className="ssw-picks" role="menu" aria-label={texts.choose} onKeyDown={moveFocus}>
      {[{ value: 'default', label: texts.asInSettings } as const, ...dialects].map(({ value, label }) => (
        <button
          key={value}
          type="button"
          role="menuitemradio"
          aria-checked={value === current}
          tabIndex={value === current ? 0 : -1}
          onClick={() => onPick(value)}
        >
          {label}
        </button>
      ))}
    </div>
  )
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(ITEM)]
  const index = items.indexOf(event.target as HTMLElement)
  const next = { ArrowDown: (index + 1) % items.length, ArrowUp: index - 1, Home: 0, End: -1 }[event.key]
  if (next === undefined) return
  event.preventDefault()
  // Only the item in focus takes a Tab, so that Tab leaves the list.
  for (const item of items) item.tabIndex = item === items.at(next) ? 0 : -1
  items.at(next)?.focus()
}

/** On the side with more room, and inside the window. */
function beside({ top, bottom, left }: DOMRect, hasOffer: boolean): CSSProperties {
  const width = Math.min(hasOffer ? PANEL_WIDTH.withOffer : PANEL_WIDTH.plain, innerWidth - 2 * MARGIN)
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
