import { DEEP_COMMAND } from '../../shared/deep.ts'
import type { Translate } from './locales.ts'

const COMMANDS = [DEEP_COMMAND, 'shell'] as const

interface MenuPick {
  session: { sessionId: string }
  candidate: { command: string }
}

/**
 * A source for DSH's `inputTriggers` that puts the status on top, once a command that has one is typed in full. Enter
 * would otherwise wait for an argument, and for `/deep` it would choose `/deep-ptc-reset-tools`, which DSH ranks higher.
 */
export function statusEntry(name: string, t: Translate, show: (sessionId: string, command: string) => void): object {
  return {
    trigger: '/',
    name,
    order: -1,
    showGroupTitle: false,
    candidates: async (_session: unknown, { query, position }: { query: string; position: string }) =>
      COMMANDS.filter((command) => position === 'leading' && query.toLowerCase() === command).map((command) => ({
        name: t('status'),
        description: t(`status.${command}`),
        command,
      })),
    onPick({ session, candidate }: MenuPick) {
      show(session.sessionId, candidate.command)
      return { text: '' }
    },
  }
}
