// From the settings to a shell, and from a shell to its place among an agent's tools.
import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { Host } from '../host/host.ts'
import { defaultPermission } from '../host/permissions.ts'
import { hostShellName } from '../host/shell.ts'
import { DiscoveryService } from '../services/discovery/discovery-service.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { notInSandbox } from '../shell/sandbox-probe.ts'
import { StartFailures } from '../shell/start-failures.ts'
import type { Decision, Placement } from '../shared/decision.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import type { Reason } from '../shared/reason.ts'
import type { Dialect } from '../shared/settings.ts'
import type { Shell, ShellCheck } from '../shared/shell.ts'
import { confined, hostChosen, inUse, launchFailed, needsApproval, unsupportedHost } from './reasons.ts'
import { asciiOnly, findBusybox, isInWindowsSandbox, sandboxed, sandboxedShell } from './sandboxed-shell.ts'

export interface Circumstances {
  /** Absent where the host has no sandbox. */
  mode: string | undefined
  canEscalate: boolean
  /** Why the shell did not start when it was last tried. */
  failure: string | undefined
  workspace?: string
}

/** The shell that the settings name, or that they give for the dialect picked in one conversation. */
export function chooseShell(
  scope: Scope,
  workspace?: string,
  picked?: Dialect,
  mode = defaultPermission(scope.get(Host)).mode,
): ShellCheck {
  const machine = scope.get(Machine)
  const { current, shellProblem } = scope.get(SettingsService)
  const dialect = picked ?? current.dialect
  if (shellProblem && !picked) return { ok: false, reason: shellProblem }
  if (dialect === 'host' || dialect === 'pwsh') return { ok: false, reason: hostChosen }
  if (dialect === 'busybox') return findBusybox(scope, workspace)
  const named = scope.get(DiscoveryService).choose({ ...current, dialect }, workspace)
  if (dialect !== 'auto' || !machine.isWindows) return named

  if (isInWindowsSandbox(machine, mode)) {
    const confinable = sandboxedShell(scope, workspace, mode)
    return confinable.ok
      ? confinable
      : named.ok
        ? named
        : { ok: false, reason: joined(named.reason, confinable.reason) }
  }
  // A bash that the user named, or that was passed over, is to be put right and not replaced.
  const substitute = !named.ok && named.reason.code === 'no-bash' && findBusybox(scope, workspace)
  return substitute && substitute.ok ? substitute : named
}

export function placeShell(scope: Scope, shell: Shell, circumstances: Circumstances): Decision {
  const { mode, canEscalate, failure, workspace } = circumstances
  const machine = scope.get(Machine)
  const { canBeConfined, toolName } = kindOf(shell)
  const placed = (placement: Placement, reason: Reason): Decision => ({
    placement,
    reason,
    shell,
    ...(mode && { mode }),
  })
  const withWayOut = (reason: Reason, confinedTo: string): Reason => {
    const other = scope.get(SettingsService).current.dialect === 'auto' && sandboxedShell(scope, workspace, confinedTo)
    return other && !other.ok ? joined(reason, other.reason) : reason
  }
  // Nobody knows beforehand what else fails in that sandbox, so PowerShell stays.
  if (canBeConfined && isInWindowsSandbox(machine, mode))
    return placed('beside', failure === undefined ? sandboxed(shell) : notInSandbox(shell, failure))
  const isHeldBack = mode !== undefined && mode !== FULL_ACCESS && !canBeConfined
  if (isHeldBack && !canEscalate) return placed('none', withWayOut(confined(shell, mode), mode))
  // Two tools of one name cannot stand side by side.
  if (failure !== undefined)
    return placed(toolName === hostShellName(machine) ? 'none' : 'beside', launchFailed(shell, failure))
  if (isHeldBack) return placed('beside', withWayOut(needsApproval(shell, mode), mode))
  return shell.lacksUnicode ? placed('beside', asciiOnly(shell)) : placed('replace', inUse(shell))
}

/** What a new conversation in the standard preset and the default mode would get. */
export function forecast(scope: Scope): Decision {
  const host = scope.get(Host)
  const missing = host.missingSeams()
  if (missing.length > 0) return { placement: 'none', reason: unsupportedHost(missing) }
  const permission = defaultPermission(host)
  const choice = chooseShell(scope)
  if (!choice.ok) return { placement: 'none', reason: choice.reason, ...(permission.mode && { mode: permission.mode }) }
  return placeShell(scope, choice.shell, {
    ...permission,
    failure: scope.get(StartFailures).causeOf(choice.shell, permission.mode),
  })
}

function joined(first: Reason, second: Reason): Reason {
  return { code: first.code, en: `${first.en} ${second.en}`, zh: `${first.zh}${second.zh}` }
}
