import { inject, injectable } from 'tsyringe'
import type { ShellCheck } from '../../shared/shell.ts'
import type { FileSystem } from '../system/file-system.ts'
import { pathKey } from '../system/full-path.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'
import type { ValidationService } from '../validation/validation-service.ts'
import { SHELL_SOURCES, type DiscoveryReport } from './candidate.ts'
import { Places, type Lead } from './places.ts'
import { Trust } from './trust.ts'

export interface Finding extends Lead {
  check: ShellCheck
}

/** Follows leads to shells. Reads files only. */
@injectable()
export class Inventory {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
    @inject(Tokens.validation) private readonly validation: ValidationService,
    @inject(Places) private readonly places: Places,
    @inject(Trust) private readonly trust: Trust,
  ) {}

  /** Best first. `probed` are the leads that programs gave. */
  scan(language: 'bash' | 'zsh', probed: Lead[] = []): Finding[] {
    const named = language === 'bash' && this.machine.variable('DSH_GIT_BASH')?.trim()
    const leads: Lead[] = [
      ...(named ? [{ path: named, source: 'DSH_GIT_BASH' as const }] : []),
      ...(this.machine.isWindows
        ? bySource([...this.places.windowsLeads(), ...probed])
        : this.places.posixLeads(language)),
    ]
    return leads.map((lead) => ({ ...lead, check: this.validation.checkPath(lead.path, language) }))
  }

  /** A finding as it stands now: its file may have gone, and its folder may have become a workspace. */
  confirm({ check, source }: Finding, workspace?: string): ShellCheck {
    if (!check.ok) return check
    const objection = source === 'DSH_GIT_BASH' ? undefined : this.trust.objection(check.shell.path, workspace)
    return objection ? { ok: false, reason: objection } : this.validation.recheck(check.shell)
  }

  /** A shell that several leads reach is listed once, under the best of them. */
  report(findings: Finding[]): DiscoveryReport {
    const report: DiscoveryReport = { candidates: [], rejected: [] }
    const seen = new Set<string>()
    for (const finding of findings) {
      const { path, source } = finding
      const check = this.confirm(finding)
      const place = check.ok ? (this.files.realPath(check.shell.path) ?? check.shell.path) : path
      const key = `${check.ok} ${pathKey(place, this.machine)}`
      if (seen.has(key)) continue
      seen.add(key)
      if (check.ok) report.candidates.push({ ...check.shell, source })
      else report.rejected.push({ path, source, reason: check.reason })
    }
    return report
  }
}

function bySource(leads: Lead[]): Lead[] {
  return leads.toSorted((a, b) => SHELL_SOURCES.indexOf(a.source) - SHELL_SOURCES.indexOf(b.source))
}
