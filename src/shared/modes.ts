export const FULL_ACCESS = 'danger-full-access'
export const WORKSPACE_WRITE = 'workspace-write'
export const ESCALATION_TARGETS = [WORKSPACE_WRITE, FULL_ACCESS]
/** Narrowest first. */
export const SANDBOX_MODES = ['read-only', ...ESCALATION_TARGETS]

export function isKnownMode(mode: string): boolean {
  return SANDBOX_MODES.includes(mode)
}

export function isWider(mode: string, than: string): boolean {
  return SANDBOX_MODES.indexOf(mode) > SANDBOX_MODES.indexOf(than)
}

/** A host with no sandbox has no policy, and confines nothing. */
export function isConfined(policy: { mode: string } | undefined): boolean {
  return policy !== undefined && policy.mode !== FULL_ACCESS
}
