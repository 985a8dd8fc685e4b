import { DEEP_COMMAND } from '../../shared/deep.ts'

interface MenuPick {
  session: { sessionId: string }
}

/**
 * For `/deep`, DSH's menu ranks `/deep-ptc-reset-tools` above `/deep` itself, so Enter would wipe the state. This
 * source for its `inputTriggers` puts the status on top.
 */
export function statusEntry(name: string, describe: () => string, show: (sessionId: string) => void): object {
  return {
    trigger: '/',
    name,
    order: -1,
    showGroupTitle: false,
    candidates: async (_session: unknown, { query, position }: { query: string; position: string }) =>
      position === 'leading' && query.toLowerCase() === DEEP_COMMAND
        ? [{ name: DEEP_COMMAND, description: describe() }]
        : [],
    onPick({ session }: MenuPick) {
      show(session.sessionId)
      return { text: '' }
    },
  }
}
