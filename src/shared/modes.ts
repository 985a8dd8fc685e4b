export const FULL_ACCESS = 'danger-full-access'
export const WORKSPACE_WRITE = 'workspace-write'
export const ESCALATION_TARGETS = [WORKSPACE_WRITE, FULL_ACCESS]
const NARROWEST_FIRST = ['read-only', ...ESCALATION_TARGETS]

export function isKnownMode(mode: string): boolean {
  return NARROWEST_FIRST.includes(mode)
}

export function isWider(mode: string, than: string): boolean {
  return NARROWEST_FIRST.indexOf(mode) > NARROWEST_FIRST.indexOf(than)
}

/** A host with no sandbox has no policy, and confines nothing. */
export function isConfined(policy: { mode: string } | undefined): boolean {
  return policy !== undefined && policy.mode !== FULL_ACCESS
}
