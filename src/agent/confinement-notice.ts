import type { Scope } from '../base/injection.ts'
import { HostAgent } from '../host/agent.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import { SHELL_LABELS } from '../shared/shell.ts'
import { Decisions } from './decisions.ts'
import { isHeldBackBySandbox } from './reasons.ts'
import { ShellSwap } from './shell-swap.ts'

/** Tells the user, once in a conversation, how to get the shell that the sandbox holds back. */
export function confinementNotice({ get, steps }: Scope): void {
  const [agent, swap] = [get(HostAgent), get(ShellSwap)]
  const { choice } = swap.record
  if (agent.isSubagent || !choice.ok || kindOf(choice.shell).canBeConfined) return
  steps.push(
    agent.noticeAfterTurn(() => {
      const { shell, reason } = get(Decisions).of(agent.id) ?? {}
      if (!shell || !reason || !isHeldBackBySandbox(reason) || swap.record.userWasTold) return undefined
      swap.remember({ userWasTold: true })
      const label = SHELL_LABELS[shell.kind]
      return {
        summary: { en: `Choose Full access to use ${label}`, zh: `选择 Full access 即可使用 ${label}` },
        text: reason,
      }
    }),
  )
}
