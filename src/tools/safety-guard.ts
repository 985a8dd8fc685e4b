import { inject, perAgent } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { HostAgent } from '../host/agent.ts'
import { guardCommand, mayBeFatal, STAND_DOWN } from '../command/guard/calls.ts'
import { judgePowerShell } from '../command/guard/powershell.ts'
import { refusalOf, protectionOf, type Harm, type Protection } from '../command/guard/protection.ts'
import type { PreparedCommand } from '../command/prepare.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import { PathService } from '../shell/paths/path-service.ts'
import { SettingsService } from '../settings/settings-service.ts'
import type { Outcome } from '../shell/execution.ts'
import type { ToolSetup } from '../shell/tool-setup.ts'
import type { Shell } from '../shared/shell.ts'

/** How guard.sh ends a call. It cannot count on being heard on stderr, which such commands often throw away. */
const ENDINGS: Readonly<Record<string, Harm>> = {
  SIGVTALRM: 'ends-dsh',
  154: 'ends-dsh',
  SIGPROF: 'wipes-folder',
  155: 'wipes-folder',
  // BusyBox for Windows puts the signal in the top byte.
  [8 << 24]: 'ends-dsh',
  [4 << 24]: 'wipes-folder',
}
/** A shell's code for a command that it found and did not run. */
const REFUSED_EXIT_CODE = 126

export interface GuardedCall {
  prepared: PreparedCommand
  /** The outcome to report, if the guard ended the call. */
  refusalIn(outcome: Outcome): Outcome | undefined
}

/** The `safetyGuard` setting, for one agent. */
@perAgent
export class SafetyGuard {
  /** Set once a function in the persistent shell may call the guard. */
  private lasting: Protection | undefined

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(PathService) private readonly paths: PathService,
    @inject(Machine) private readonly machine: Machine,
  ) {}

  /** Throws where the text alone shows the harm. */
  async arm({ shell, persistent }: ToolSetup, prepared: PreparedCommand): Promise<GuardedCall> {
    const isOn = this.settings.current.safetyGuard
    if (!isOn && this.lasting)
      return this.callOf({ ...prepared, prelude: `${prepared.prelude}\n${STAND_DOWN}` }, undefined)
    if (!isOn || !mayBeFatal(prepared.text)) return this.callOf(prepared, this.lasting)

    const protection = await this.protectionIn(shell)
    const guarded = await guardCommand(prepared, protection)
    if (!guarded) return this.callOf(prepared, this.lasting)
    const refusal = guarded.powerShellLines.map((line) => this.refusalOfPowerShell(line, undefined)).find(Boolean)
    if (refusal) throw new Error(refusal)
    if (persistent) this.lasting = protection
    return this.callOf(guarded, protection)
  }

  /** `directory` is undefined where it is not known. */
  refusalOfPowerShell(command: string, directory: string | undefined): string | undefined {
    if (!this.settings.current.safetyGuard || !mayBeFatal(command)) return undefined
    const protection = protectionOf(this.machine, this.agent.workspace)
    const harm = judgePowerShell(command, protection, this.machine, directory)
    return harm && `refused by safetyGuard, and nothing was run: ${refusalOf(harm, protection, this.machine.isWindows)}`
  }

  private callOf(prepared: PreparedCommand, protection: Protection | undefined): GuardedCall {
    return {
      prepared,
      refusalIn: (outcome) => {
        const harm = ENDINGS[outcome.signal ?? outcome.exitCode ?? '']
        if (!harm || !protection) return undefined
        const why = refusalOf(harm, protection, this.machine.isWindows)
        const note = `refused by safetyGuard, which skipped a command and the rest of the call: ${why}`
        return { ...outcome, exitCode: REFUSED_EXIT_CODE, signal: null, notes: [note, ...outcome.notes] }
      },
    }
  }

  private async protectionIn(shell: Shell): Promise<Protection> {
    const { paths, machine, agent } = this
    const home = await paths.toHost(shell, '~').catch(() => '~')
    const protection = protectionOf(machine, agent.workspace, home === '~' ? [] : [home])
    if (!kindOf(shell).hasOwnFiles) return protection
    const folders = await Promise.all(protection.folders.map((folder) => paths.toShell(shell, folder).catch(() => '/')))
    return { ...protection, folders }
  }
}
