import { RESET_COMMAND } from '../../shared/deep.ts'
import { ROW_ID } from '../../shared/names.ts'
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

interface PageContext {
  effect(setUp: () => () => void): unknown
  locale: { register(namespace: string, dictionaries: object): () => void }
  remote: { commands: RemoteCommands }
  slots: {
    inject(slot: string, register: () => unknown): unknown
    register(entry: object, component: unknown): unknown
  }
}

/** Puts the reset button under the composer. A page without these services goes without it. */
export function applyDeepMode(root: object): void {
  const { inject } = root as { inject(services: string[], setUp: (ctx: PageContext) => void): unknown }
  inject.call(root, ['slots', 'locale', 'remote', 'remote.commands'], (ctx) => {
    ctx.effect(() => ctx.locale.register(NAMESPACE, DICTIONARIES))
    const entry = {
      name: SLOT,
      id: NAMESPACE,
      order: 100,
      locale: NAMESPACE,
      inject: (sessionId: string) => ({ tools: conversationTools(ctx.remote.commands, sessionId) }),
    }
    ctx.slots.inject(SLOT, () => ctx.slots.register(entry, ResetButton))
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
