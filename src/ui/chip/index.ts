import { createElement, type ReactNode } from 'react'
import { RESET_COMMAND } from '../../shared/deep.ts'
import { ROW_ID } from '../../shared/names.ts'
import { withPage } from '../context.tsx'
import { addStyles, fillSlot, type PageContext } from '../host.ts'
import type { Updates } from '../live/updates.ts'
import { withUpdates } from '../live/use-live.tsx'
import type { SettingsStore } from '../settings-store.ts'
import styles from './chip.css'
import { Chip, type ChipProps } from './chip.tsx'
import { CommandAnswer } from './command-answer.tsx'

const OUR_COMMANDS = ['shell', 'deep', RESET_COMMAND]

export function applyChip(ctx: PageContext, store: SettingsStore, updates: Updates): void {
  addStyles(ctx, styles)
  ctx.on('command/executed', (sessionId: string, name: string, result: { kind: string; text?: string }) => {
    const { kind, text } = result
    store.noteCommand(OUR_COMMANDS.includes(name) ? { sessionId, name, isError: kind === 'error', text } : undefined)
  })
  const entry = { id: ROW_ID, order: 0, locale: ROW_ID }
  const onShow = forgetUnusedPicks(store)
  const view = (props: Omit<ChipProps, 'onShow'>): ReactNode => createElement(Chip, { ...props, onShow })
  const chip = { name: 'conversation.input.left', ...entry }
  fillSlot(ctx, chip, withUpdates(updates, withPage(ctx, store, view)))
  fillSlot(ctx, { name: 'conversation.input.dock', ...entry }, withPage(ctx, store, CommandAnswer))
}

/** DSH uses a blank conversation again for the next New Session, which must follow the settings. */
function forgetUnusedPicks(store: SettingsStore): ChipProps['onShow'] {
  let picked: string | undefined
  return (sessionId, conversation) => {
    if (picked !== undefined && picked !== sessionId) {
      // It is refused if the conversation has started since.
      store.ask('pick', { sessionId: picked, dialect: 'default' }).catch(console.error)
      store.noteCommand(undefined)
      picked = undefined
    }
    if (conversation) picked = conversation.pick !== 'default' && !conversation.lock ? sessionId : undefined
  }
}
