import { RESET_COMMAND, type DisabledTool } from '../../shared/deep.ts'
import type { Ask } from '../ask.ts'
import type { PageContext } from '../host.ts'

type Remote<Value> = Promise<{ ok: true; value: Value } | { ok: false; error: { message: string } }>
type CommandResult = { kind: string; text?: string }

interface CommandPage extends PageContext {
  emit(event: 'command/executed', sessionId: string, name: string, result: CommandResult): void
  remote: {
    commands: {
      list(sessionId: string): Remote<{ name: string }[]>
      execute(sessionId: string, line: string, attachments: never[]): Remote<{ result: CommandResult } | undefined>
    }
  }
}

/** One conversation, as the page reaches it. Each method rejects if DSH does not answer. */
export interface DeepConversation {
  /** Asking also has DSH open the conversation. */
  isDeep(): Promise<boolean>
  disabledTools(): Promise<DisabledTool[]>
  run(command: string): Promise<void>
}

export function deepConversation(ctx: PageContext, ask: Ask, sessionId: string): DeepConversation {
  const page = ctx as CommandPage
  return {
    isDeep: async () =>
      (await valueOf(page.remote.commands.list(sessionId))).some(({ name }) => name === RESET_COMMAND),
    disabledTools: () => ask('disabled', { sessionId }),
    async run(command) {
      const result = (await valueOf(page.remote.commands.execute(sessionId, `/${command}`, [])))?.result
      // As DSH does for a typed command.
      if (result) page.emit('command/executed', sessionId, command, result)
      if (result?.kind !== 'success') throw new Error(result?.text ?? `unknown command /${command}`)
    },
  }
}

async function valueOf<Value>(request: Remote<Value>): Promise<Value> {
  const reply = await request
  if (!reply.ok) throw new Error(reply.error.message)
  return reply.value
}
