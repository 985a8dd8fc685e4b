import { findBusybox, isInWindowsSandbox } from '../../agent/sandboxed-shell.ts'
import { chooseShell } from '../../agent/shell-choice.ts'
import type { Scope } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { Host } from '../../host/host.ts'
import { defaultPermission } from '../../host/permissions.ts'
import { ProcessGate } from '../../services/escalation/process-gate.ts'
import { checkHealth } from '../../services/escalation/shell-probe.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import { SandboxProbe } from '../../shell/sandbox-probe.ts'
import { StartFailures } from '../../shell/start-failures.ts'
import { FULL_ACCESS } from '../../shared/modes.ts'
import type { TestResult } from '../../shared/routes.ts'

/** Test: starts the shell that a new conversation would get, or would have got had it not failed. */
export async function testSavedChoice(scope: Scope): Promise<TestResult> {
  const { get } = scope
  const { mode = FULL_ACCESS } = defaultPermission(get(Host))
  const { current, shellProblem } = get(SettingsService)
  const first =
    current.dialect === 'auto' && !shellProblem && isInWindowsSandbox(get(Machine), mode) && findBusybox(scope)
  const choice = first && first.ok ? first : chooseShell(scope)
  if (!choice.ok) return choice
  const { shell } = choice
  const health = await checkHealth(get(ProcessGate), get(Machine), shell)
  if (!health.ok) return health
  get(StartFailures).noteStart(shell)
  const problem = mode !== FULL_ACCESS && (await get(SandboxProbe).test(shell, mode))
  return problem ? { ok: false, reason: problem } : { ...health, shell }
}
