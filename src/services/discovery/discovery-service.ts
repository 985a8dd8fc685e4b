import { isDeepStrictEqual } from 'node:util'
import { injectable } from 'tsyringe'
import { DiagnosticLog } from '../../base/diagnostic-log.ts'
import { inject } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import type { Registry } from '../../base/registry.ts'
import { Signal } from '../../base/signal.ts'
import { Tokens } from '../../base/tokens.ts'
import { messageOf } from '../../base/unknown.ts'
import type { Reason } from '../../shared/reason.ts'
import type { Dialect } from '../../shared/settings.ts'
import type { ShellCheck } from '../../shared/shell.ts'
import type { LanguageName } from '../../shell/kinds/language.ts'
import { ProcessGate } from '../escalation/process-gate.ts'
import { Trust } from '../validation/trust.ts'
import { ValidationService } from '../validation/validation-service.ts'
import type { DiscoveryReport, ShellCandidate } from './candidate.ts'
import { confirmFinding, findShells, isWorthTelling, reportOn, type Checks, type Finding } from './findings.ts'
import type { Lead } from './places.ts'
import { noBash, noBusybox, noDistribution, noZsh, unknownDistribution, wrongPathSet } from './reasons.ts'
import { probeDistributions, probeLeads } from './slow-probes.ts'

export interface ShellSettings {
  dialect: 'auto' | 'bash' | 'zsh' | 'wsl' | 'busybox'
  bashPath: string
  busyboxPath?: string
  wslDistribution: string
}

/** A shell that is missing is looked for again this often, so that one installed meanwhile is found unasked. */
const RETRY_AFTER_MS = 5000

/** Finds the shells on this machine, and the one that the settings name. */
@injectable()
export class DiscoveryService {
  private readonly signal = new Signal()
  /** Fires when the shells that were found differ from before. */
  readonly changed: Pick<Signal, 'subscribe'> = this.signal

  private findings: Partial<Record<LanguageName, Finding[]>> = {}
  private probedLeads: Lead[] = []
  private distributions: string[] | undefined
  private readonly lookedAt: Partial<Record<LanguageName | 'wsl', number>> = {}
  private bashProbe: Promise<void> | undefined
  private wslProbe: Promise<void> | undefined
  private readonly checks: Checks

  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(ValidationService) private readonly validation: ValidationService,
    @inject(Trust) trust: Trust,
    @inject(ProcessGate) private readonly gate: ProcessGate,
    @inject(Tokens.registry) private readonly registry: Registry,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {
    this.checks = { machine, validation, trust }
  }

  /** The validated shell for these settings, from what is known now. `workspace` is one more folder to distrust. */
  choose({ dialect, bashPath, busyboxPath, wslDistribution }: ShellSettings, workspace?: string): ShellCheck {
    if (dialect === 'wsl') return this.chooseWsl(wslDistribution.trim())
    if (dialect === 'zsh') return this.chooseFound('zsh', workspace)
    if (dialect === 'busybox')
      return busyboxPath?.trim()
        ? this.chooseNamed('busyboxPath', busyboxPath, 'busybox')
        : this.chooseFound('busybox', workspace)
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
    if (this.findings.busybox) this.scan('busybox')
    // Asked only when WSL is wanted: where it is not set up, wsl.exe offers to install it.
    this.wslProbe = undefined
    this.bashProbe = this.probeBash()
    return this.list()
  }

  async report(): Promise<DiscoveryReport> {
    await (this.bashProbe ??= this.probeBash())
    return reportOn(this.checks, this.found('bash'))
  }

  /** Without Docker's, which have no bash. */
  async wslDistributions(): Promise<string[]> {
    await (this.wslProbe ??= this.probeWsl())
    return [...(this.distributions ?? [])]
  }

  private chooseNamed(setting: string, path: string, language: LanguageName = 'bash'): ShellCheck {
    const check = this.validation.checkPath(path, language)
    return check.ok ? check : { ok: false, reason: wrongPathSet(setting, language, check.reason) }
  }

  private chooseFound(language: LanguageName, workspace?: string): ShellCheck {
    let objection: Reason | undefined
    for (const finding of this.found(language)) {
      const check = confirmFinding(this.checks, finding, workspace)
      if (check.ok) return check
      if (language !== 'zsh' && isWorthTelling(check.reason)) objection ??= check.reason
    }
    if (this.isRetryDue(language)) {
      this.scan(language)
      return this.chooseFound(language, workspace)
    }
    const { isWindows } = this.machine
    const missing = { bash: noBash(isWindows), zsh: noZsh, busybox: noBusybox(isWindows) }
    return { ok: false, reason: objection ?? missing[language] }
  }

  private chooseWsl(name: string): ShellCheck {
    this.wslProbe ??= this.probeWsl()
    const installed = this.distributions
    const match = installed?.find((each) => each.toLowerCase() === name.toLowerCase())
    const path = this.machine.systemProgram('wsl.exe')
    const check = this.validation.recheck({ kind: 'wsl', path, root: '', ...(name && { distribution: match ?? name }) })
    if (!check.ok || !installed || (name ? match : installed.length > 0)) return check
    if (this.isRetryDue('wsl')) this.wslProbe = this.probeWsl()
    return { ok: false, reason: installed.length > 0 ? unknownDistribution(name, installed) : noDistribution }
  }

  private found(language: LanguageName): Finding[] {
    return this.findings[language] ?? this.scan(language)
  }

  private scan(language: LanguageName): Finding[] {
    const before = this.findings[language]
    const findings = findShells(this.checks, language, this.probedLeads)
    this.findings[language] = findings
    this.lookedAt[language] = this.machine.clock.now()
    if (before && !isDeepStrictEqual(shellsOf(before), shellsOf(findings))) this.announce()
    return findings
  }

  private async probeBash(): Promise<void> {
    const unexplained = this.scan('bash').filter(
      ({ source, path, check }) => source === 'git' && !check.ok && path.endsWith('git.exe'),
    )
    const leads = this.machine.isWindows
      ? await probeLeads(
          this.gate,
          this.registry,
          unexplained.map(({ path }) => path),
        )
      : []
    if (isDeepStrictEqual(leads, this.probedLeads)) return
    this.probedLeads = leads
    this.scan('bash')
  }

  private async probeWsl(): Promise<void> {
    this.lookedAt.wsl = this.machine.clock.now()
    const distributions = await probeDistributions(this.gate, this.machine).catch(() => undefined)
    if (!isDeepStrictEqual(distributions, this.distributions)) this.announce()
    this.distributions = distributions
  }

  private isRetryDue(sought: LanguageName | 'wsl'): boolean {
    return Math.abs(this.machine.clock.now() - (this.lookedAt[sought] ?? -Infinity)) >= RETRY_AFTER_MS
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

/** `choose`, for callers that can wait for the slow probes. */
export async function settledChoice(discovery: DiscoveryService, settings: ShellSettings): Promise<ShellCheck> {
  await finishSearch(discovery, settings.dialect)
  return discovery.choose(settings)
}

/** A choice uses what is known now, so a search that is under way must end first. */
export async function finishSearch(discovery: DiscoveryService, dialect: Dialect): Promise<void> {
  await (dialect === 'wsl' ? discovery.wslDistributions() : discovery.list())
}

function shellsOf(findings: Finding[]): string[] {
  return [...new Set(findings.flatMap(({ check }) => (check.ok ? [check.shell.path] : [])))]
}
