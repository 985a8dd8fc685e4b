import { inject, injectable } from 'tsyringe'
import { Host } from '../../host/host.ts'
import type { Decision } from '../../shared/decision.ts'
import type { Shell, ShellCheck } from '../../shared/shell.ts'
import type { DiscoveryService } from '../discovery/discovery-service.ts'
import { FULL_ACCESS } from '../escalation/modes.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import { Tokens } from '../tokens.ts'
import { confined, hostChosen, inUse, needsApproval, unsupportedHost } from './reasons.ts'

export interface Circumstances {
  /** Absent where the host has no sandbox. */
  mode: string | undefined
  canEscalate: boolean
}

/** Turns the settings into a shell, and a shell into its place among an agent's tools. */
@injectable()
export class ShellPlanner {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(Tokens.discovery) private readonly discovery: DiscoveryService,
  ) {}

  /** What a new conversation in the standard preset and the default mode would get. */
  forecast(): Decision {
    const missing = this.host.missingSeams()
    if (missing.length > 0) return { placement: 'none', reason: unsupportedHost(missing) }
    const circumstances = this.ofNewConversation()
    const choice = this.choose()
    if (choice.ok) return this.place(choice.shell, circumstances)
    return { placement: 'none', reason: choice.reason, ...(circumstances.mode && { mode: circumstances.mode }) }
  }

  choose(workspace?: string): ShellCheck {
    const { dialect, bashPath, wslDistribution } = this.settings.current
    if (this.settings.shellProblem) return { ok: false, reason: this.settings.shellProblem }
    if (dialect === 'host' || dialect === 'pwsh') return { ok: false, reason: hostChosen }
    return this.discovery.choose({ dialect, bashPath, wslDistribution }, workspace)
  }

  place(shell: Shell, { mode, canEscalate }: Circumstances): Decision {
    if (mode === undefined) return { placement: 'replace', reason: inUse(shell), shell }
    if (mode === FULL_ACCESS || SHELL_KINDS[shell.kind].canBeConfined) {
      return { placement: 'replace', reason: inUse(shell), shell, mode }
    }
    return canEscalate
      ? { placement: 'beside', reason: needsApproval(shell, mode), shell, mode }
      : { placement: 'none', reason: confined(shell, mode), shell, mode }
  }

  /** The Permission row in DSH's settings overrides the deployment's defaults. */
  private ofNewConversation(): Circumstances {
    const [presets, approval] = [this.host.find('permissionPresets'), this.host.find('approval')]
    const preset = presets?.resolve(presets.defaultPreset)
    return {
      mode:
        this.host.find('shell')?.sandboxMode && (preset?.sandbox ?? this.host.find('sandboxPolicy')?.resolve({}).mode),
      canEscalate: approval !== undefined && (preset?.approval ?? approval.config?.policy) !== 'never',
    }
  }
}
