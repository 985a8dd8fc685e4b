import { inject } from 'tsyringe'
import { perAgent } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { HostAgent } from '../host/agent.ts'
import { guardCommand, mayBeFatal, STAND_DOWN } from '../services/command/guard/calls.ts'
import { judgePowerShell } from '../services/command/guard/powershell.ts'
import { refusalOf, stakesOf, type Harm, type Stakes } from '../services/command/guard/stakes.ts'
import type { PreparedCommand } from '../services/command/prepare.ts'
import { kindOf } from '../services/kinds/kinds.ts'
import { PathService } from '../services/paths/path-service.ts'
import { SettingsService } from '../services/settings/settings-service.ts'
import type { Outcome } from '../services/shell/execution.ts'
import type { Offer } from '../services/shell/offer.ts'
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
  private lasting: Stakes | undefined

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(PathService) private readonly paths: PathService,
    @inject(Machine) private readonly machine: Machine,
  ) {}

  /** Throws where the text alone shows the harm. */
  async arm({ shell, persistent }: Offer, prepared: PreparedCommand): Promise<GuardedCall> {
    const isOn = this.settings.current.safetyGuard
    if (!isOn && this.lasting)
      return this.callOf({ ...prepared, prelude: `${prepared.prelude}\n${STAND_DOWN}` }, undefined)
    if (!isOn || !mayBeFatal(prepared.text)) return this.callOf(prepared, this.lasting)

    const stakes = await this.stakesIn(shell)
    const guarded = await guardCommand(prepared, stakes)
    if (!guarded) return this.callOf(prepared, this.lasting)
    const refusal = guarded.powerShellLines.map((line) => this.refusalOfPowerShell(line, undefined)).find(Boolean)
    if (refusal) throw new Error(refusal)
    if (persistent) this.lasting = stakes
    return this.callOf(guarded, stakes)
  }

  /** `directory` is undefined where it is not known. */
  refusalOfPowerShell(command: string, directory: string | undefined): string | undefined {
    if (!this.settings.current.safetyGuard || !mayBeFatal(command)) return undefined
    const stakes = stakesOf(this.machine, this.agent.workspace)
    const harm = judgePowerShell(command, stakes, this.machine, directory)
    return harm && `refused by safetyGuard, and nothing was run: ${refusalOf(harm, stakes, this.machine.isWindows)}`
  }

  private callOf(prepared: PreparedCommand, stakes: Stakes | undefined): GuardedCall {
    return {
      prepared,
      refusalIn: (outcome) => {
        const harm = ENDINGS[outcome.signal ?? outcome.exitCode ?? '']
        if (!harm || !stakes) return undefined
        const why = refusalOf(harm, stakes, this.machine.isWindows)
        const note = `refused by safetyGuard, which skipped a command and the rest of the call: ${why}`
        return { ...outcome, exitCode: REFUSED_EXIT_CODE, signal: null, notes: [note, ...outcome.notes] }
      },
    }
  }

  private async stakesIn(shell: Shell): Promise<Stakes> {
    const { paths, machine, agent } = this
    const home = await paths.toHost(shell, '~').catch(() => '~')
    const stakes = stakesOf(machine, agent.workspace, home === '~' ? [] : [home])
    if (!kindOf(shell).hasOwnFiles) return stakes
    const folders = await Promise.all(stakes.folders.map((folder) => paths.toShell(shell, folder).catch(() => '/')))
    return { ...stakes, folders }
  }
}
