import type { DisposerStack } from '../base/disposers.ts'
import { inject, perAgent, type Feature } from '../base/injection.ts'
import { HostAgent } from '../host/agent.ts'
import { registerAgentCommand } from '../host/commands.ts'
import { RESET_COMMAND } from '../shared/deep.ts'
import { ToolLedger } from './tool-ledger.ts'

/** `/deep-ptc-reset-tools`. */
@perAgent
export class ResetCommand implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ToolLedger) private readonly ledger: ToolLedger,
  ) {}

  attach(steps: DisposerStack): void {
    const { ledger } = this
    steps.push(
      registerAgentCommand(this.agent, {
        name: RESET_COMMAND,
        description: {
          en: 'Enable disabled tools again and unload plugin tools, in this conversation',
          zh: '在本会话中重新启用被停用的工具，并卸载已加载的插件工具',
        },
        run() {
          const { disabled, loaded } = ledger
          ledger.reset()
          const text = {
            en: `Tools reset: ${disabled.length} enabled again, ${loaded.length} unloaded.`,
            zh: `工具已重置：重新启用 ${disabled.length} 个，卸载 ${loaded.length} 个。`,
          }
          return { kind: 'success', text }
        },
      }),
    )
  }
}
