import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { HostAgent } from '../host/agent.ts'
import { SHELL_LABELS } from '../shared/shell.ts'
import { Decisions } from './decisions.ts'
import { ShellSwap } from './shell-swap.ts'

/** Tells the user, once in a conversation, that its shell turned out not to start inside the sandbox. */
export function sandboxFailureNotice({ get, steps }: Scope): void {
  const [agent, swap] = [get(HostAgent), get(ShellSwap)]
  if (agent.isSubagent || !get(Machine).isWindows) return
  steps.push(
    agent.noticeAfterTurn(() => {
      const { shell, reason } = get(Decisions).of(agent.id) ?? {}
      if (!shell || reason?.code !== 'not-in-sandbox' || swap.record.userWasTold) return undefined
      swap.remember({ userWasTold: true })
      const label = SHELL_LABELS[shell.kind]
      return {
        summary: {
          en: `${label} did not start in the sandbox, so commands use PowerShell`,
          zh: `${label} 未能在沙箱内启动，命令改用 PowerShell`,
        },
        text: reason,
      }
    }),
  )
}
