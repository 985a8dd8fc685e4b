import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { isRecord } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { parameterOf } from '../host/job-tools.ts'
import type { ToolCall } from '../host/types.ts'
import { mayBeFatal } from '../command/guard/calls.ts'
import { SafetyGuard } from '../tools/safety-guard.ts'
import { goesToPowerShell } from './waiting/sleep-guard.ts'

/** `safetyGuard` for DSH's own PowerShell. It decides before the user is asked, so an approval changes nothing. */
export function powerShellGuard(scope: Scope): void {
  scope.steps.push(
    scope.get(HostAgent).intercept('tools/pre-execute', async (call, next) => {
      const reason = goesToPowerShell(scope, call.name) && (await refusalOf(scope, call))
      return reason ? { kind: 'deny', reason } : next()
    }),
  )
}

async function refusalOf({ get }: Scope, { name, arguments: args, signal }: ToolCall): Promise<string | undefined> {
  if (!isRecord(args) || typeof args.command !== 'string' || !mayBeFatal(args.command)) return undefined
  const agent = get(HostAgent)
  // A tool without `workdir` is a persistent shell, which may be anywhere.
  const base = parameterOf(agent.visibleTool(name), 'workdir') && (await agent.currentDirectory(signal).catch(() => ''))
  const directory = base ? get(Machine).path.resolve(base, String(args.workdir ?? '.')) : undefined
  return get(SafetyGuard).refusalOfPowerShell(args.command, directory)
}
