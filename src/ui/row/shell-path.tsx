import { useId, useRef, useState, type ReactNode } from 'react'
import type { PathSetting } from '../../shared/routes.ts'
import { SHELL_LABELS, type Shell, type ShellCheck } from '../../shared/shell.ts'
import { causeOf } from '../ask.ts'
import { usePage, type Page } from '../context.tsx'
import { Label } from './field.tsx'
import { Menu } from './menu.tsx'
import { Note, SaveFailure, type Message } from './note.tsx'
import { useAnswer, type Answer } from './use-answer.ts'
import { useDraft } from './use-draft.ts'

const TYPING_PAUSE_MS = 300

/** The field for a shell's path. That of bash also has Discover, and the list of what it found. */
export function ShellPath({ setting }: { setting: PathSetting }): ReactNode {
  const page = usePage()
  const { t, store, settings, access } = page
  const noteId = useId()
  const [outcome, setOutcome] = useState<Message>()
  // Typing, leaving the field, the list and Discover can overlap, and what the user did last must win.
  const latestAction = useRef(0)
  const draft = useDraft(setting, settings[setting], (text) => act((isLatest) => saveTyped(text.trim(), isLatest)))
  const typed = draft.text?.trim() || undefined
  const check = useAnswer(typed, () => store.ask('check', { path: typed ?? '', setting }), TYPING_PAUSE_MS)
  const message = outcome ?? checkMessage(check, page)
  const canDiscover = setting === 'bashPath'
  const disabled = access !== 'editable'

  function supersede(): number {
    setOutcome(undefined)
    return ++latestAction.current
  }

  async function act(action: (isLatest: () => boolean) => Promise<boolean>): Promise<boolean> {
    const turn = supersede()
    try {
      return await action(() => turn === latestAction.current)
    } catch (error) {
      setOutcome({ tone: 'error', text: t('requestFailed', { cause: causeOf(error) }) })
      return false
    }
  }

  async function saveTyped(path: string, isLatest: () => boolean): Promise<boolean> {
    const isUsable = path === '' || (await store.ask('check', { path, setting })).ok
    return isUsable && isLatest() && store.save(setting, path)
  }

  async function replaceTyped(path: string): Promise<boolean> {
    const isSaved = await store.save('bashPath', path)
    if (isSaved) draft.discard()
    return isSaved
  }

  async function firstUsable(texts: (string | undefined)[]): Promise<{ text: string; shell: Shell } | undefined> {
    for (const text of texts) {
      const verdict = text && (await store.ask('check', { path: text }))
      if (verdict && verdict.ok) return { text, shell: verdict.shell }
    }
    return undefined
  }

  async function discover(isLatest: () => boolean): Promise<boolean> {
    setOutcome({ tone: 'plain', text: t('discover.busy') })
    const found = await store.ask('discover', {})
    const shells = found.ok ? found.shells : []
    // A path that works was the user's choice, whether it is saved yet or only typed.
    await store.settled()
    const own = await firstUsable([typed, store.getSnapshot().settings.bashPath])
    const paths = [...new Set([...shells.map(({ path }) => path), own?.shell.path ?? []].flat())]
    await store.save('bashCandidates', paths)
    const [first] = shells
    const path = own?.text ?? first?.path
    const isSaved = path !== undefined && isLatest() && (await replaceTyped(path))
    if (!isLatest()) return isSaved
    if (own)
      setOutcome(
        isSaved ? { tone: 'success', text: t(paths.length > 1 ? 'discover.kept' : 'discover.noOther') } : undefined,
      )
    else if (!found.ok) setOutcome({ tone: 'error', text: page.say(found.reason) })
    else if (!isSaved || !first) setOutcome(undefined)
    else if (shells.length > 1) setOutcome({ tone: 'success', text: t('discover.several', { count: shells.length }) })
    else setOutcome({ tone: 'success', text: t('discover.one', { name: SHELL_LABELS[first.kind] }) })
    return isSaved
  }

  return (
    <div>
      <Label setting={setting} htmlFor={`${noteId}path`} text={t(setting)} />
      <div className="ssw-line">
        <div className="ssw-path">
          <input
            {...draft.inputProps}
            onInput={supersede}
            className="ssw-input"
            disabled={disabled}
            placeholder={t('path.placeholder')}
            id={`${noteId}path`}
            aria-describedby={noteId}
            aria-invalid={check.value?.ok === false}
          />
          {canDiscover && settings.bashCandidates.length > 1 && (
            <Menu
              aria-label={t('bashPath.candidates')}
              disabled={disabled}
              value={draft.inputProps.value}
              choices={[...new Set(settings.bashCandidates)].map((path) => ({ value: path, label: path }))}
              onChoose={(path) => void act(() => replaceTyped(path))}
            />
          )}
        </div>
        {canDiscover && (
          <button type="button" className="ssw-button" disabled={disabled} onClick={() => void act(discover)}>
            {t('discover')}
          </button>
        )}
      </div>
      <Note id={noteId} tone={message?.tone}>
        {message?.text}
      </Note>
      <SaveFailure of={canDiscover && page.unsaved.bashPath === undefined ? 'bashCandidates' : setting} />
    </div>
  )
}

function checkMessage({ value, failure }: Answer<ShellCheck>, { t, say }: Page): Message | undefined {
  if (failure !== undefined) return { tone: 'error', text: t('requestFailed', { cause: failure }) }
  if (!value) return undefined
  if (!value.ok) return { tone: 'error', text: t('notSaved', { cause: say(value.reason) }) }
  return {
    tone: 'success',
    text: t('path.usable', { name: SHELL_LABELS[value.shell.kind], path: value.shell.path }),
  }
}
