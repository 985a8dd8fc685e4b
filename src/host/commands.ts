import type { Host } from './host.ts'
import type { Agent, Disposer } from './types.ts'

/** Shown to the user, not to the model. */
export type CommandResult = { kind: 'success' | 'error'; text: string }

export interface SlashCommand {
  /** Without the slash. */
  name: string
  description: string
  /** For a command that takes input: what to type. */
  hint?: string
  run(agent: Agent, input: string): CommandResult | Promise<CommandResult>
}

interface Commands {
  register(command: {
    name: string
    description: string
    input?: { hint: string }
    handler(call: { agent: Agent; rawInput: string }): CommandResult | Promise<CommandResult>
  }): Disposer
}

/** Offers the command whenever DSH has a `commands` service, until the plugin unloads. */
export function registerCommand(host: Host, command: SlashCommand): void {
  const { name, description, hint } = command
  host.whenAvailable(['commands'], (ctx) =>
    (ctx.get('commands') as Commands).register({
      name,
      description,
      ...(hint && { input: { hint } }),
      handler: ({ agent, rawInput }) => command.run(agent, rawInput.trim()),
    }),
  )
}
