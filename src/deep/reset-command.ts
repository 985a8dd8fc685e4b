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
      description: 'Enable disabled tools again and unload plugin tools, in this conversation',
      run() {
        const { disabled, loaded } = ledger
        ledger.reset()
        return { kind: 'success', text: `Tools reset: ${disabled.length} enabled again, ${loaded.length} unloaded.` }
      },
    }),
  )
}
