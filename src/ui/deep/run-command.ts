import type { PageContext } from '../host.ts'

type Remote<Value> = Promise<{ ok: true; value: Value } | { ok: false; error: { message: string } }>
type CommandResult = { kind: string; text?: string }

interface CommandPage extends PageContext {
  emit(event: 'command/executed', sessionId: string, name: string, result: CommandResult): void
  remote: {
    commands: {
      execute(sessionId: string, line: string, attachments: never[]): Remote<{ result: CommandResult } | undefined>
    }
  }
}

/** Runs a bare slash command as DSH runs a typed one. Rejects unless it succeeds. */
export async function runCommand(ctx: PageContext, sessionId: string, command: string): Promise<void> {
  const page = ctx as CommandPage
  const reply = await page.remote.commands.execute(sessionId, `/${command}`, [])
  if (!reply.ok) throw new Error(reply.error.message)
  const result = reply.value?.result
  if (result) page.emit('command/executed', sessionId, command, result)
  if (result?.kind !== 'success') throw new Error(result?.text ?? `unknown command /${command}`)
}
