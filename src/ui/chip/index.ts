import { RESET_COMMAND } from '../../shared/deep.ts'
import { ROW_ID } from '../../shared/names.ts'
import { withPage } from '../context.tsx'
import { addStyles, fillSlot, type PageContext } from '../host.ts'
import type { SettingsStore } from '../settings-store.ts'
import styles from './chip.css'
import { Chip } from './chip.tsx'
import { CommandAnswer } from './command-answer.tsx'

const OUR_COMMANDS = ['shell', 'deep', RESET_COMMAND]

export function applyChip(ctx: PageContext, store: SettingsStore): void {
  addStyles(ctx, styles)
  ctx.on('command/executed', (sessionId: string, name: string, result: { kind: string; text?: string }) => {
    const { kind, text } = result
    store.noteCommand(OUR_COMMANDS.includes(name) ? { sessionId, name, isError: kind === 'error', text } : undefined)
  })
  const entry = { id: ROW_ID, order: 0, locale: ROW_ID }
  fillSlot(ctx, { name: 'conversation.input.left', ...entry }, withPage(ctx, store, Chip))
  fillSlot(ctx, { name: 'conversation.input.dock', ...entry }, withPage(ctx, store, CommandAnswer))
}
