// Which shell a conversation gets, and where it stands among the agent's tools. Both are pure functions of facts.
import { hostShellName } from '../host/shell.ts'
import type { Decision, Placement } from '../shared/decision.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import type { Reason } from '../shared/reason.ts'
import type { Dialect } from '../shared/settings.ts'
import type { Shell, ShellCheck } from '../shared/shell.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import { notInSandbox } from '../shell/sandbox-probe.ts'
import { shellFor, type ToolSetup } from '../shell/tool-setup.ts'
import { confined, hostChosen, installBusybox, inUse, launchFailed, needsApproval, sandboxed } from './reasons.ts'

export interface ChoiceFacts {
  dialect: Dialect
  /** Set when the settings do not say clearly which shell to use. */
  settingsProblem?: Reason
  /** The conversation's sandbox mode. Absent where the host has no sandbox. */
  mode: string | undefined
  /** What discovery gives for the dialect. */
  named: ShellCheck
  /** Only for `auto` on Windows, which has a second shell to choose from: BusyBox alone can be confined there. */
  busybox?: ShellCheck
  /** Why that BusyBox did not start in this mode. */
  busyboxFailure?: string
}

export interface ShellChoice {
  /** The shell, or why DSH's own tool stays. */
  choice: ShellCheck
  /** Takes the calls that run outside the sandbox. */
  unconfined?: Shell
}

export function chooseShell(facts: ChoiceFacts): ShellChoice {
  const { dialect, settingsProblem, mode, named } = facts
  if (settingsProblem) return { choice: { ok: false, reason: settingsProblem } }
  if (dialect === 'host' || dialect === 'pwsh') return { choice: { ok: false, reason: hostChosen } }
  const busybox = usableBusybox(facts)
  if (!busybox) return { choice: named }
  if (named.ok) return busybox.ok ? { choice: busybox, unconfined: named.shell } : { choice: named }
  if (isSandboxed(mode))
    return { choice: busybox.ok ? busybox : { ok: false, reason: joined(named.reason, busybox.reason) } }
  // A bash that the user named, or that was passed over, is to be put right and not replaced.
  return { choice: busybox.ok && named.reason.code === 'no-bash' ? busybox : named }
}

/** A refusal reads well after another sentence. */
export function usableBusybox({ busybox, busyboxFailure }: ChoiceFacts): ShellCheck | undefined {
  if (busybox?.ok && busyboxFailure !== undefined)
    return { ok: false, reason: notInSandbox(busybox.shell, busyboxFailure) }
  return busybox?.ok === false && busybox.reason.code === 'no-busybox' ? { ok: false, reason: installBusybox } : busybox
}

/** Whether installing BusyBox for Windows would give a new conversation more than it gets now. */
export function wouldGainByBusybox({ dialect, mode, named, busybox }: ChoiceFacts): boolean {
  return dialect === 'busybox' ? !named.ok : busybox?.ok === false && (isSandboxed(mode) || !named.ok)
}

export interface PlacementFacts extends Pick<ToolSetup, 'shell' | 'unconfinedShell'> {
  isWindows: boolean
  mode: string | undefined
  canEscalate: boolean
  /** Why the shell for this mode did not start when it was last tried. */
  failure: string | undefined
  /** Why there is no shell that can be confined, where one was looked for. */
  wayOut?: Reason
}

export function placeShell(facts: PlacementFacts): Decision {
  const { isWindows, mode, canEscalate, failure, wayOut, unconfinedShell } = facts
  const shell = shellFor(facts, mode)
  const { canBeConfined, toolName } = kindOf(shell)
  const placed = (placement: Placement, reason: Reason): Decision => ({
    placement,
    reason,
    shell,
    ...(unconfinedShell && unconfinedShell !== shell && { unconfinedShell }),
    ...(mode && { mode }),
  })
  const withWayOut = (reason: Reason): Reason => (wayOut ? joined(reason, wayOut) : reason)

  // Nobody knows beforehand what else fails in that sandbox, so PowerShell stays.
  if (isWindows && isSandboxed(mode) && canBeConfined)
    return placed('beside', failure === undefined ? sandboxed(shell, unconfinedShell) : notInSandbox(shell, failure))
  const isHeldBack = isSandboxed(mode) && !canBeConfined
  if (isHeldBack && !canEscalate) return placed('none', withWayOut(confined(shell, mode)))
  // Two tools of one name cannot stand side by side.
  if (failure !== undefined)
    return placed(toolName === hostShellName(facts) ? 'none' : 'beside', launchFailed(shell, failure))
  return isHeldBack ? placed('beside', withWayOut(needsApproval(shell, mode))) : placed('replace', inUse(shell))
}

export function isSandboxed(mode: string | undefined): mode is string {
  return mode !== undefined && mode !== FULL_ACCESS
}

function joined(first: Reason, second: Reason): Reason {
  return { code: first.code, en: `${first.en} ${second.en}`, zh: `${first.zh}${second.zh}` }
}
