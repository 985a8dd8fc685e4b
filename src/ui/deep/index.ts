import { RESET_COMMAND } from '../../shared/deep.ts'
import { ROW_ID } from '../../shared/names.ts'
import { fillSlot, guarded, type PageContext } from '../host.ts'
import { DICTIONARIES } from './locales.ts'
import { ResetButton, type ConversationTools } from './reset-button.tsx'

const NAMESPACE = `${ROW_ID}-deep`
const SLOT = 'conversation.composer.dock'

type Remote<Value> = Promise<{ ok: true; value: Value } | { ok: false; error: { message: string } }>

interface RemoteCommands {
  list(sessionId: string): Remote<{ name: string }[]>
  execute(
    sessionId: string,
    line: string,
    attachments: never[],
  ): Remote<{ result: { kind: string; text?: string } } | undefined>
}

/** Puts the reset button under the composer. A page that cannot run commands goes without it. */
export function applyDeepMode(root: PageContext): void {
  root.effect(() => root.locale.register(NAMESPACE, DICTIONARIES))
  root.inject(['remote', 'remote.commands'], (ctx) => {
    const { remote } = ctx as PageContext & { remote: { commands: RemoteCommands } }
    const inject = (sessionId: string): object => ({ tools: conversationTools(remote.commands, sessionId) })
    const entry = { name: SLOT, id: NAMESPACE, order: 100, locale: NAMESPACE, inject }
    guarded('the reset button', () => fillSlot(ctx, entry, ResetButton))
  })
}

function conversationTools(commands: RemoteCommands, sessionId: string): ConversationTools {
  return {
    async canReset() {
      const reply = await commands.list(sessionId)
      return reply.ok && reply.value.some(({ name }) => name === RESET_COMMAND)
    },
    async reset() {
      const reply = await commands.execute(sessionId, `/${RESET_COMMAND}`, [])
      if (!reply.ok) throw new Error(reply.error.message)
      if (reply.value?.result.kind !== 'success')
        throw new Error(reply.value?.result.text ?? `unknown command /${RESET_COMMAND}`)
    },
  }
}
