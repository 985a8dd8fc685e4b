import { inject, perAgent } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { isRecord } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { parameterOf } from '../host/job-tools.ts'
import type { ToolCall } from '../host/types.ts'
import { RUN_SHELL_TOOL } from '../shared/run-shell.ts'
import { AgentShells } from '../shell/agent-shells.ts'

export const SHELL_TOOLS = ['bash', 'zsh', 'pwsh', RUN_SHELL_TOOL]

/** Tells which calls, to our tools or to DSH's own, run a command, and in which language. */
@perAgent
export class ShellCalls {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(AgentShells) private readonly shells: AgentShells,
  ) {}

  /** The arguments are still unchecked. */
  read({
    name,
    arguments: args,
  }: ToolCall): { command: string; args: Record<string, unknown>; isPowerShell: boolean } | undefined {
    if (!SHELL_TOOLS.includes(name) || !isRecord(args) || typeof args.command !== 'string') return undefined
    const isPowerShell = name === 'pwsh' || (name === RUN_SHELL_TOOL && this.machine.isWindows && !this.shells.setup)
    return { command: args.command, args, isPowerShell }
  }

  offers(toolName: string, parameter: string): boolean {
    return parameterOf(this.agent.visibleTool(toolName), parameter) !== undefined
  }
}
