import type { Scope } from '../base/injection.ts'
import { HostAgent } from '../host/agent.ts'
import { registerAgentCommand } from '../host/commands.ts'
import { RESET_COMMAND } from '../shared/deep.ts'
import { ToolLedger } from './tool-ledger.ts'

/** `/deep-ptc-reset-tools`. */
export function resetCommand({ get, steps }: Scope): void {
  const ledger = get(ToolLedger)
  steps.push(
    registerAgentCommand(get(HostAgent), {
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
