export const FULL_ACCESS = 'danger-full-access'
export const ESCALATION_TARGETS = ['workspace-write', FULL_ACCESS]
const NARROWEST_FIRST = ['read-only', ...ESCALATION_TARGETS]

export function isKnownMode(mode: string): boolean {
  return NARROWEST_FIRST.includes(mode)
}

export function isWider(mode: string, than: string): boolean {
  return NARROWEST_FIRST.indexOf(mode) > NARROWEST_FIRST.indexOf(than)
}
