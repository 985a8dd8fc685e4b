import { inject, perPlugin } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { Host } from '../host/host.ts'
import { defaultPermission } from '../host/permissions.ts'
import { DiscoveryService } from '../services/discovery/discovery-service.ts'
import { SettingsService } from '../settings/settings-service.ts'
import type { Decision } from '../shared/decision.ts'
import type { Dialect } from '../shared/settings.ts'
import type { ShellCheck } from '../shared/shell.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import { StartFailures } from '../shell/start-failures.ts'
import { shellFor } from '../shell/tool-setup.ts'
import { hostChosen, unsupportedHost } from './reasons.ts'
import {
  chooseShell,
  isSandboxed,
  placeShell,
  usableBusybox,
  wouldGainByBusybox,
  type ChoiceFacts,
  type PlacementFacts,
} from './shell-choice.ts'

export interface ChoiceQuery {
  mode: string | undefined
  /** One more folder to distrust. */
  workspace?: string
  /** The dialect that the user chose for one conversation. */
  picked?: Dialect
}

/** Gathers the facts from which a conversation's shell is chosen. */
@perPlugin
export class ShellChooser {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(Machine) private readonly machine: Machine,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @inject(StartFailures) private readonly failures: StartFailures,
  ) {}

  /** Without a query, for a new conversation in the default mode. */
  facts({ mode, workspace, picked }: ChoiceQuery = defaultPermission(this.host)): ChoiceFacts {
    const { current, shellProblem } = this.settings
    const dialect = picked ?? current.dialect
    const settingsProblem = picked ? undefined : shellProblem
    if (settingsProblem || dialect === 'host' || dialect === 'pwsh')
      return { dialect, settingsProblem, mode, named: { ok: false, reason: settingsProblem ?? hostChosen } }
    const named = this.discovery.choose({ ...current, dialect }, workspace)
    const busybox = dialect === 'auto' && this.machine.isWindows ? this.findBusybox(workspace) : undefined
    return {
      dialect,
      mode,
      named,
      busybox,
      busyboxFailure: busybox?.ok ? this.failures.causeOf(busybox.shell, mode) : undefined,
    }
  }

  /** The one that the settings name or discovery finds, whether or not it has started. */
  findBusybox(workspace?: string): ShellCheck {
    return this.discovery.choose({ ...this.settings.current, dialect: 'busybox' }, workspace)
  }

  needsBusybox(query?: ChoiceQuery): boolean {
    return this.machine.isWindows && wouldGainByBusybox(this.facts(query))
  }

  /** Where these shells stand for an agent in this mode. */
  place(facts: Omit<PlacementFacts, 'isWindows' | 'wayOut'>, workspace?: string): Decision {
    const { mode, shell } = facts
    const other =
      isSandboxed(mode) && !kindOf(shell).canBeConfined ? usableBusybox(this.facts({ mode, workspace })) : undefined
    return placeShell({
      ...facts,
      isWindows: this.machine.isWindows,
      wayOut: other?.ok === false ? other.reason : undefined,
    })
  }

  /** What a new conversation in the standard preset and the default mode would get. */
  forecast(): Decision {
    const missing = this.host.missingSeams()
    if (missing.length > 0) return { placement: 'none', reason: unsupportedHost(missing) }
    const { mode, canEscalate } = defaultPermission(this.host)
    const { choice, unconfined } = chooseShell(this.facts({ mode }))
    if (!choice.ok) return { placement: 'none', reason: choice.reason, ...(mode && { mode }) }
    const shells = { shell: choice.shell, unconfinedShell: unconfined }
    return this.place({ ...shells, mode, canEscalate, failure: this.failures.causeOf(shellFor(shells, mode), mode) })
  }
}
