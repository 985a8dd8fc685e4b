import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import type { CommandResult } from '../../host/commands.ts'
import { registerAgentCommand } from '../../host/deep/agent-command.ts'
import { RESET_COMMAND } from '../../shared/deep.ts'
import type { DisposerStack } from '../scope/disposers.ts'
import type { Feature } from '../scope/feature.ts'
import { ToolLedger } from './tool-ledger.ts'

const DESCRIPTION = 'Enable disabled tools again and unload plugin tools, in this conversation'

/** `/deep-ptc-reset-tools`. */
@injectable()
export class ResetCommand implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ToolLedger) private readonly ledger: ToolLedger,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(
      registerAgentCommand(this.agent, { name: RESET_COMMAND, description: DESCRIPTION, handler: () => this.reset() }),
    )
  }

  private reset(): CommandResult {
    const { disabled, loaded } = this.ledger
    this.ledger.reset()
    return { kind: 'success', text: `Tools reset: ${disabled.length} enabled again, ${loaded.length} unloaded.` }
  }
}
