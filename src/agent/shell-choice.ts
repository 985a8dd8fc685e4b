// From the settings to a shell, and from a shell to its place among an agent's tools.
import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { Tokens } from '../base/tokens.ts'
import { Host } from '../host/host.ts'
import { defaultPermission } from '../host/permissions.ts'
import { hostShellName } from '../host/shell.ts'
import type { DiscoveryService } from '../services/discovery/discovery-service.ts'
import { kindOf } from '../services/kinds/kinds.ts'
import { SettingsService } from '../services/settings/settings-service.ts'
import { StartFailures } from '../services/shell/start-failures.ts'
import type { Decision, Placement } from '../shared/decision.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import type { Reason } from '../shared/reason.ts'
import type { Shell, ShellCheck } from '../shared/shell.ts'
import { confined, hostChosen, inUse, launchFailed, needsApproval, unsupportedHost } from './reasons.ts'

export interface Circumstances {
  /** Absent where the host has no sandbox. */
  mode: string | undefined
  canEscalate: boolean
  /** Why the shell did not start when it was last tried. */
  failure: string | undefined
}

/** The shell that the settings name. */
export function chooseShell({ get }: Scope, workspace?: string): ShellCheck {
  const { current, shellProblem } = get(SettingsService)
  const { dialect } = current
  if (shellProblem) return { ok: false, reason: shellProblem }
  if (dialect === 'host' || dialect === 'pwsh') return { ok: false, reason: hostChosen }
  return get<DiscoveryService>(Tokens.discovery).choose({ ...current, dialect }, workspace)
}

export function placeShell(machine: Machine, shell: Shell, { mode, canEscalate, failure }: Circumstances): Decision {
  const { canBeConfined, toolName } = kindOf(shell)
  const placed = (placement: Placement, reason: Reason): Decision => ({
    placement,
    reason,
    shell,
    ...(mode && { mode }),
  })
  const isHeldBack = mode !== undefined && mode !== FULL_ACCESS && !canBeConfined
  if (isHeldBack && !canEscalate) return placed('none', confined(shell, mode))
  // Two tools of one name cannot stand side by side.
  if (failure !== undefined)
    return placed(toolName === hostShellName(machine) ? 'none' : 'beside', launchFailed(shell, failure))
  return isHeldBack ? placed('beside', needsApproval(shell, mode)) : placed('replace', inUse(shell))
}

/** What a new conversation in the standard preset and the default mode would get. */
export function forecast(scope: Scope): Decision {
  const host = scope.get(Host)
  const missing = host.missingSeams()
  if (missing.length > 0) return { placement: 'none', reason: unsupportedHost(missing) }
  const permission = defaultPermission(host)
  const choice = chooseShell(scope)
  if (!choice.ok) return { placement: 'none', reason: choice.reason, ...(permission.mode && { mode: permission.mode }) }
  return placeShell(scope.get(Machine), choice.shell, {
    ...permission,
    failure: scope.get(StartFailures).causeOf(choice.shell),
  })
}
