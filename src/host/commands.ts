import type { Disposer } from '../base/disposers.ts'
import type { Signal } from '../base/signal.ts'
import type { Words } from '../shared/words.ts'
import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import type { Agent } from './types.ts'

/** Shown to the user, not to the model. */
export type CommandResult<Text = Words | string> = { kind: 'success' | 'error'; text: Text }

export interface SlashCommand {
  /** Without the slash. */
  name: string
  description: Words | string
  /** For a command that takes input: what to type. */
  hint?: string
  /** Registers it again, at which DSH tells every page that the commands have changed. */
  renewal?: Signal
  run(agentId: string, input: string): CommandResult | Promise<CommandResult>
}

interface Commands {
  register(command: {
    name: string
    description: string
    input?: { hint: string }
    handler(call: { agent: Agent; rawInput: string }): Promise<CommandResult<string>>
  }): Disposer
}

/** Offers the command whenever DSH has a `commands` service, until the plugin unloads. */
export function registerCommand(host: Host, command: SlashCommand): void {
  host.whenAvailable(['commands'], (ctx) => register(host, ctx.get('commands') as Commands, command))
}

/** A slash command that only this agent's conversation has. A headless DSH has no commands at all. */
export function registerAgentCommand(agent: HostAgent, command: SlashCommand): Disposer {
  const commands = agent.raw.ctx.get('commands') as Commands | undefined
  return commands ? register(agent.host, commands, command) : () => {}
}

/** DSH keeps one description, so a change of language registers the command again. */
function register(
  { language }: Host,
  commands: Commands,
  { name, description, hint, renewal, run }: SlashCommand,
): Disposer {
  const add = (): Disposer =>
    commands.register({
      name,
      description: language.say(description),
      ...(hint && { input: { hint } }),
      async handler({ agent, rawInput }) {
        const { kind, text } = await run(agent.id, rawInput.trim())
        return { kind, text: language.say(text) }
      },
    })
  let remove = add()
  const renew = (): void => {
    remove()
    remove = add()
  }
  const stops = [language.changed.subscribe(renew), renewal?.subscribe(renew)]
  return () => {
    for (const stop of stops) stop?.()
    remove()
  }
}
