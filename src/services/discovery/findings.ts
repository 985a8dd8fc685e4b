// Follows leads to shells. Reads files only.
import { pathKey, type Machine } from '../../base/machine.ts'
import type { Reason } from '../../shared/reason.ts'
import type { ShellCheck } from '../../shared/shell.ts'
import type { LanguageName } from '../../shell/kinds/language.ts'
import { UNSUPPORTED_BUILD } from '../validation/reasons.ts'
import type { Trust } from '../validation/trust.ts'
import type { ValidationService } from '../validation/validation-service.ts'
import { SHELL_SOURCES, type DiscoveryReport } from './candidate.ts'
import { busyboxLeads, posixLeads, windowsLeads, type Lead } from './places.ts'

export interface Finding extends Lead {
  check: ShellCheck
}

export interface Checks {
  machine: Machine
  validation: ValidationService
  trust: Trust
}

/** Best first. `probed` are the leads that programs gave. */
export function findShells({ machine, validation }: Checks, language: LanguageName, probed: Lead[]): Finding[] {
  const named = language === 'bash' && machine.variable('DSH_GIT_BASH')?.trim()
  const onWindows = (): Lead[] =>
    language === 'busybox' ? busyboxLeads(machine) : bySource([...windowsLeads(machine), ...probed])
  const leads: Lead[] = [
    ...(named ? [{ path: named, source: 'DSH_GIT_BASH' as const }] : []),
    ...(machine.isWindows ? onWindows() : posixLeads(machine, language)),
  ]
  return leads.map((lead) => ({ ...lead, check: validation.checkPath(lead.path, language) }))
}

/** A finding as it stands now: its file may have gone, and its folder may have become a workspace. */
export function confirmFinding(
  { validation, trust }: Checks,
  { check, source }: Finding,
  workspace?: string,
): ShellCheck {
  if (!check.ok) return check
  const objection = source === 'DSH_GIT_BASH' ? undefined : trust.objection(check.shell.path, workspace)
  return objection ? { ok: false, reason: objection } : validation.recheck(check.shell)
}

/** Whether a shell that was passed over for this reason says more to the user than "none was found". */
export function isWorthTelling({ code }: Reason): boolean {
  return code === 'untrusted-folder' || code === UNSUPPORTED_BUILD
}

/** A shell that several leads reach is listed once, under the best of them. */
export function reportOn(checks: Checks, findings: Finding[]): DiscoveryReport {
  const report: DiscoveryReport = { candidates: [], rejected: [] }
  const seen = new Set<string>()
  for (const finding of findings) {
    const { path, source } = finding
    const check = confirmFinding(checks, finding)
    const place = check.ok ? (checks.machine.files.realPath(check.shell.path) ?? check.shell.path) : path
    const key = `${check.ok} ${pathKey(place, checks.machine)}`
    if (seen.has(key)) continue
    seen.add(key)
    if (check.ok) report.candidates.push({ ...check.shell, source })
    else report.rejected.push({ path, source, reason: check.reason })
  }
  return report
}

function bySource(leads: Lead[]): Lead[] {
  return leads.toSorted((a, b) => SHELL_SOURCES.indexOf(a.source) - SHELL_SOURCES.indexOf(b.source))
}
