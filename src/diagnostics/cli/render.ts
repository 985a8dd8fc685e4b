import type { DiscoveryReport } from '../../services/discovery/candidate.ts'
import type { Check } from '../../shared/checks.ts'
import type { Reason } from '../../shared/reason.ts'
import { SHELL_LABELS } from '../../shared/shell.ts'
import { checkLines } from '../doctor/report.ts'

export function renderJson(value: object): string {
  return `${JSON.stringify(value, undefined, 2)}\n`
}

export function renderChecks(checks: Check[]): string {
  return plainLines(checkLines(checks, 'en'))
}

export function renderChecksAsJson(isGood: boolean, checks: Check[]): string {
  const inEnglish = checks.map((check) => ({
    ...check,
    subject: check.subject?.en,
    message: check.message.en,
    fix: check.fix?.en,
  }))
  return renderJson({ ok: isGood, checks: inEnglish })
}

/** `refusal` is why none of them would be used. */
export function renderDiscovery({ candidates, rejected }: DiscoveryReport, refusal: Reason | undefined): string {
  const section = (title: string, rows: string[]): string[] =>
    rows.length > 0 ? [title, ...rows.map((row) => `  ${row}`)] : []
  return plainLines([
    ...section(
      'Usable, best first:',
      candidates.map(({ kind, path, source }) => `${path}  (${SHELL_LABELS[kind]}, from ${source})`),
    ),
    ...section(
      'Rejected:',
      rejected.map(({ source, reason }) => `${reason.en}  (from ${source})`),
    ),
    ...(refusal ? [refusal.en] : []),
  ])
}

/** File names, logs and a server's answers must not be able to steer the terminal. */
export function plainLines(texts: string[]): string {
  return texts.map((text) => `${text.replace(/\p{Cc}+/gu, ' ')}\n`).join('')
}
