import { join } from 'node:path'
import { inject, perAgent } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import type { Registry } from '../base/registry.ts'
import { Tokens } from '../base/tokens.ts'
import { analyse } from '../command/analysis.ts'
import {
  fitAtRunTime,
  fitCommand,
  shortened,
  UnfitCommandError,
  type FittedCommand,
  type RunTimeFitter,
} from '../command/fit.ts'
import { mayBeFatal, needsProtection, powerShellLinesIn, STAND_DOWN, UNSHADOW } from '../command/guard/pass.ts'
import { judgePowerShell } from '../command/guard/powershell.ts'
import { protectionOf, refusalOf, type Protection } from '../command/guard/protection.ts'
import type { Analysis, Target } from '../command/pass.ts'
import { firstLastingChange } from '../command/shell-effects.ts'
import { HostAgent } from '../host/agent.ts'
import { SettingsService } from '../settings/settings-service.ts'
import type { Shell } from '../shared/shell.ts'
import { kindOf, targetOf } from '../shell/kinds/kinds.ts'
import { newFolders } from '../shell/new-folders.ts'
import { PathService } from '../shell/paths/path-service.ts'

const MAX_SET_UPS = 3
const RUN_TIME_ORIGINS: readonly Analysis['origin'][] = ['eval', 'trap', 'child-shell', 'script', 'sourced']

export interface FitOptions {
  /** Whether the shell ends with the command. */
  isFresh: boolean
  /** The guard keeps the folders above each. */
  workspaces: string[]
  /** Another way to run what this shell cannot. */
  offer?(): string | undefined
}

/** Gathers what the passes need to know, and runs them. It also holds the `safetyGuard` setting for PowerShell. */
@perAgent
export class CommandFitter {
  /** Set once the persistent shell may hold the guard's functions. */
  private hasLastingGuard = false
  /** The latest statements with which calls have set up the persistent shell. */
  private setUps: string[] = []

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(PathService) private readonly paths: PathService,
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.registry) private readonly registry: Registry,
  ) {}

  /** Throws a refusal for the model. */
  async fit(command: string, shell: Shell, options: FitOptions): Promise<FittedCommand> {
    const hadGuard = !options.isFresh && this.hasLastingGuard
    const analysis = await analyse(command)
    const target = await this.targetFor(analysis, shell, options)
    const added = target.windows && (await newFolders(this.registry, this.machine))
    const fitted = offering(options, () => fitCommand(analysis, { ...target, newFolders: added }))
    const tidying = hadGuard ? [UNSHADOW, this.settings.current.safetyGuard ? '' : STAND_DOWN] : []
    const prelude = [...tidying, fitted.prelude].filter(Boolean).join('\n')
    const notes = [...fitted.notes, ...this.setUpNotes(analysis, options)]
    return { ...fitted, prelude, notes, ...(fitted.needsChannel && { runTime: this.runTimeFitter(shell, options) }) }
  }

  /** `directory` is undefined where it is not known. */
  refusalOfPowerShell(command: string, directory: string | undefined): string | undefined {
    if (!this.settings.current.safetyGuard || !mayBeFatal(command)) return undefined
    return this.judge(command, protectionOf(this.machine, this.agent.workspace), directory)
  }

  /** A job gets a shell of its own, also where the other calls share one. */
  private setUpNotes(analysis: Analysis, { isFresh }: FitOptions): string[] {
    const change = isFresh ? undefined : firstLastingChange(analysis)
    if (change) this.setUps = [...new Set([...this.setUps, change])].slice(-MAX_SET_UPS)
    const missed = isFresh ? this.setUps.filter((statement) => !analysis.text.includes(statement)) : []
    if (missed.length === 0) return []
    const list = missed.map((statement) => `\`${shortened(statement)}\``).join(', ')
    return [`this command has a new shell, without what earlier calls set up (${list}); repeat in it what it needs`]
  }

  private judge(line: string, protection: Protection, directory?: string): string | undefined {
    const harm = judgePowerShell(line, protection, this.machine, directory)
    return harm && `refused by safetyGuard, and nothing was run: ${refusalOf(harm, protection)}`
  }

  private runTimeFitter(shell: Shell, options: FitOptions): RunTimeFitter {
    return {
      folder: join(this.machine.stateFolder, 'answers'),
      fit: async (asked, text) => {
        const analysis = await analyse(text, RUN_TIME_ORIGINS.find((origin) => origin === asked) ?? 'eval')
        const target = await this.targetFor(analysis, shell, options)
        return offering(options, () => fitAtRunTime(analysis, target))
      },
    }
  }

  private async targetFor(analysis: Analysis, shell: Shell, { isFresh, workspaces }: FitOptions): Promise<Target> {
    const { machine } = this
    const target: Target = {
      ...targetOf(shell),
      isFresh,
      exists: (path) => machine.files.stat(path) !== undefined,
      inheritsFunction: (name) => machine.variable(`BASH_FUNC_${name}%%`) !== undefined,
    }
    if (!this.settings.current.safetyGuard || !needsProtection(analysis)) return target

    const home = await this.paths.toHost(shell, '~').catch(() => '~')
    const protection = protectionOf(machine, workspaces, home === '~' ? [] : [home])
    const refusal = powerShellLinesIn(analysis)
      .map((line) => this.judge(line, protection))
      .find(Boolean)
    if (refusal) throw new Error(refusal)
    this.hasLastingGuard ||= !isFresh
    if (!kindOf(shell).hasOwnFiles) return { ...target, protection }
    const folders = await Promise.all(
      protection.folders.map((folder) => this.paths.toShell(shell, folder).catch(() => '/')),
    )
    return { ...target, protection: { ...protection, folders } }
  }
}

function offering<Fitted>({ offer }: FitOptions, fit: () => Fitted): Fitted {
  try {
    return fit()
  } catch (error) {
    const other = error instanceof UnfitCommandError && offer?.()
    throw other ? new Error(`${error.message}\n${other}`) : error
  }
}
