import { DecisionBoard } from '../agent/decision-board.ts'
import type { Scope } from '../base/injection.ts'
import { registerCommand, type CommandResult } from '../host/commands.ts'
import { Host } from '../host/host.ts'
import type { AgentDecision } from '../shared/decision.ts'
import { SHELL_LABELS } from '../shared/shell.ts'

const HOST_TOOL = "DSH's own tool"

/** `/shell`: which shell this conversation has, and why. */
export function shellCommand(scope: Scope): void {
  registerCommand(scope.get(Host), {
    name: 'shell',
    description: "Show this conversation's shell, and why it has it",
    run: (agentId) => report(scope, agentId),
  })
}

function report({ get }: Scope, agentId: string): CommandResult {
  const decision = get(DecisionBoard).of(agentId)
  if (decision) return { kind: 'success', text: describe(decision) }
  return {
    kind: 'error',
    text: 'No shell was decided for this conversation. Settings → General → Terminal tool says why.',
  }
}

function describe({ placement, shell, mode, persistent, reason }: AgentDecision): string {
  const ours = placement === 'none' ? undefined : shell
  const beside = placement === 'beside' ? `, beside ${HOST_TOOL}` : ''
  const facts = {
    Shell: ours ? `${SHELL_LABELS[ours.kind]}${persistent ? ' (persistent)' : ''}${beside}` : HOST_TOOL,
    Path: ours?.path,
    Distribution: ours?.distribution,
    Mode: mode,
    Why: reason.en,
  }
  return Object.entries(facts)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n')
}
