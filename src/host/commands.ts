import type { Disposer } from '../base/disposers.ts'
import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import type { Agent } from './types.ts'

/** Shown to the user, not to the model. */
export type CommandResult = { kind: 'success' | 'error'; text: string }

export interface SlashCommand {
  /** Without the slash. */
  name: string
  description: string
  /** For a command that takes input: what to type. */
  hint?: string
  run(agentId: string, input: string): CommandResult | Promise<CommandResult>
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
  host.whenAvailable(['commands'], (ctx) => register(ctx.get('commands') as Commands, command))
}

/** A slash command that only this agent's conversation has. A headless DSH has no commands at all. */
export function registerAgentCommand(agent: HostAgent, command: SlashCommand): Disposer {
  const commands = agent.raw.ctx.get('commands') as Commands | undefined
  return commands ? register(commands, command) : () => {}
}

function register(commands: Commands, { name, description, hint, run }: SlashCommand): Disposer {
  return commands.register({
    name,
    description,
    ...(hint && { input: { hint } }),
    handler: ({ agent, rawInput }) => run(agent.id, rawInput.trim()),
  })
}
