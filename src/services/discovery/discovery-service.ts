import { isDeepStrictEqual } from 'node:util'
import { inject, injectable } from 'tsyringe'
import type { Reason } from '../../shared/reason.ts'
import type { ShellCheck } from '../../shared/shell.ts'
import { DiagnosticLog } from '../diagnostics/diagnostic-log.ts'
import { Signal } from '../signal.ts'
import type { Clock } from '../system/clock.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'
import { messageOf } from '../unknown.ts'
import type { ValidationService } from '../validation/validation-service.ts'
import type { DiscoveryReport, ShellCandidate } from './candidate.ts'
import { Inventory, type Finding } from './inventory.ts'
import type { Lead } from './places.ts'
import { noBash, noDistribution, noZsh, unknownDistribution, wrongPathSet } from './reasons.ts'
import { SlowProbes } from './slow-probes.ts'

export interface ShellChoice {
  dialect: 'auto' | 'bash' | 'zsh' | 'wsl'
  bashPath: string
  wslDistribution: string
}

/** A shell that is missing is looked for again this often, so that one installed meanwhile is found unasked. */
const RETRY_AFTER_MS = 5000

@injectable()
export class DiscoveryService {
  private readonly signal = new Signal()
  /** Fires when the shells that were found differ from before. */
  readonly changed: Pick<Signal, 'subscribe'> = this.signal

  private findings: Partial<Record<'bash' | 'zsh', Finding[]>> = {}
  private probedLeads: Lead[] = []
  private distributions: string[] | undefined
  private lookedAt = -Infinity
  private bashProbe: Promise<void> | undefined
  private wslProbe: Promise<void> | undefined

  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.clock) private readonly clock: Clock,
    @inject(Tokens.validation) private readonly validation: ValidationService,
    @inject(Inventory) private readonly inventory: Inventory,
    @inject(SlowProbes) private readonly probes: SlowProbes,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  /** The validated shell for these settings, from what is known now. `workspace` is one more folder to distrust. */
  choose({ dialect, bashPath, wslDistribution }: ShellChoice, workspace?: string): ShellCheck {
    if (dialect === 'wsl') return this.chooseWsl(wslDistribution.trim())
    if (dialect === 'zsh') return this.chooseFound('zsh', workspace)
    if (bashPath.trim()) return this.chooseNamed('bashPath', bashPath)
    const named = this.machine.variable('DSH_GIT_BASH')?.trim()
    return named ? this.chooseNamed('DSH_GIT_BASH', named) : this.chooseFound('bash', workspace)
  }

  /** Every usable bash, best first. */
  async list(): Promise<ShellCandidate[]> {
    return (await this.report()).candidates
  }

  /** Looks again, and gives the new list. */
  async refresh(): Promise<ShellCandidate[]> {
    delete this.findings.zsh
    // Asked only when WSL is wanted: where it is not set up, wsl.exe offers to install it.
    this.wslProbe = undefined
    this.bashProbe = this.probeBash()
    return this.list()
  }

  async report(): Promise<DiscoveryReport> {
    await (this.bashProbe ??= this.probeBash())
    return this.inventory.report(this.found('bash'))
  }

  /** Without Docker's, which have no bash. */
  async wslDistributions(): Promise<string[]> {
    await (this.wslProbe ??= this.probeWsl())
    return [...(this.distributions ?? [])]
  }

  private chooseNamed(setting: 'bashPath' | 'DSH_GIT_BASH', path: string): ShellCheck {
    const check = this.validation.checkPath(path)
    return check.ok ? check : { ok: false, reason: wrongPathSet(setting, check.reason) }
  }

  private chooseFound(language: 'bash' | 'zsh', workspace?: string): ShellCheck {
    let objection: Reason | undefined
    for (const finding of this.found(language)) {
      const check = this.inventory.confirm(finding, workspace)
      if (check.ok) return check
      if (language === 'bash' && check.reason.code === 'untrusted-folder') objection ??= check.reason
    }
    if (this.isRetryDue()) {
      this.scan(language)
      return this.chooseFound(language, workspace)
    }
    return { ok: false, reason: objection ?? (language === 'zsh' ? noZsh : noBash(this.machine.isWindows)) }
  }

  private chooseWsl(name: string): ShellCheck {
    this.wslProbe ??= this.probeWsl()
    const installed = this.distributions
    const match = installed?.find((each) => each.toLowerCase() === name.toLowerCase())
    const path = this.machine.systemProgram('wsl.exe')
    const check = this.validation.recheck({ kind: 'wsl', path, root: '', ...(name && { distribution: match ?? name }) })
    if (!check.ok || !installed || (name ? match : installed.length > 0)) return check
    if (this.isRetryDue()) this.wslProbe = this.probeWsl()
    return { ok: false, reason: installed.length > 0 ? unknownDistribution(name, installed) : noDistribution }
  }

  private found(language: 'bash' | 'zsh'): Finding[] {
    return this.findings[language] ?? this.scan(language)
  }

  private scan(language: 'bash' | 'zsh'): Finding[] {
    const before = this.findings[language]
    const findings = this.inventory.scan(language, this.probedLeads)
    this.findings[language] = findings
    this.lookedAt = this.clock.now()
    if (before && !isDeepStrictEqual(shellsOf(before), shellsOf(findings))) this.announce()
    return findings
  }

  private async probeBash(): Promise<void> {
    const unexplained = this.scan('bash').filter(
      ({ source, path, check }) => source === 'git' && !check.ok && path.endsWith('git.exe'),
    )
    const leads = await this.probes.leads(unexplained.map(({ path }) => path))
    if (isDeepStrictEqual(leads, this.probedLeads)) return
    this.probedLeads = leads
    this.scan('bash')
  }

  private async probeWsl(): Promise<void> {
    this.lookedAt = this.clock.now()
    const distributions = await this.probes.wslDistributions().catch(() => undefined)
    if (!isDeepStrictEqual(distributions, this.distributions)) this.announce()
    this.distributions = distributions
  }

  private isRetryDue(): boolean {
    return Math.abs(this.clock.now() - this.lookedAt) >= RETRY_AFTER_MS
  }

  /** Deferred, because listeners call `choose`, which may be what is running now. */
  private announce(): void {
    queueMicrotask(() => {
      try {
        this.signal.emit()
      } catch (error) {
        this.log.warn('discovery', `a listener failed: ${messageOf(error)}`)
      }
    })
  }
}

function shellsOf(findings: Finding[]): string[] {
  return [...new Set(findings.flatMap(({ check }) => (check.ok ? [check.shell.path] : [])))]
}
