import type { HostAgent } from '../agent.ts'
import type { CommandResult } from '../commands.ts'
import type { Disposer } from '../types.ts'

interface AgentCommand {
  name: string
  description: string
  handler(): CommandResult
}

/** A slash command that only this agent's conversation has. A headless DSH has no commands at all. */
export function registerAgentCommand(agent: HostAgent, command: AgentCommand): Disposer {
  const commands = agent.raw.ctx.get('commands') as { register(command: AgentCommand): Disposer } | undefined
  return commands?.register(command) ?? (() => {})
}
