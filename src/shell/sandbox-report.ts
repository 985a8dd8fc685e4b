import type { Confinement, ProcessExit, SandboxPolicy, SandboxReport } from '../host/types.ts'

/** What ash says of a command whose name is empty. */
const EMPTY_NAME = ': : Permission denied'

/** The sandbox failed to start the shell. */
export class SandboxRunnerError extends Error {
  readonly code = 'SANDBOX_UNAVAILABLE'

  constructor(mode: string, cause: string) {
    super(
      `[sandbox: the sandbox runner itself failed under ${mode} mode — the command did not run; this is a sandbox problem, not a command failure]\n${cause}`,
    )
  }
}

export function sandboxReport(
  { mode }: SandboxPolicy,
  { confinement, exitCode }: ProcessExit & { confinement: Confinement | undefined },
  stderr: () => string,
): SandboxReport {
  if (!confinement) return { mode, denied: false }
  const denied =
    exitCode !== 0 && exitCode !== null && mentions(stderr().replaceAll(EMPTY_NAME, ''), confinement.denialSignatures)
  return { mode, denied, enforcement: confinement.enforcement }
}

/** Asked only about a shell that never acknowledged, so a command cannot fake it. */
export function isRunnerFailure({ runnerFailureRules }: Confinement, exitCode: number | null, stderr: string): boolean {
  return runnerFailureRules.some(({ allowedExitCodes, fatalSignatures, informationalLines = [] }) => {
    if (allowedExitCodes && (exitCode === null || !allowedExitCodes.includes(exitCode))) return false
    const harmless = informationalLines.map((line) => line.toLowerCase())
    return stderr
      .split(/\r?\n/)
      .some((line) => !harmless.includes(line.toLowerCase()) && mentions(line, fatalSignatures))
  })
}

export function denialMarkers(report: SandboxReport | undefined, offersEscalation: boolean): string[] {
  if (!report?.denied) return []
  const denial = `[sandbox: file access denied under ${report.mode} mode]`
  const hint =
    '[sandbox: escalation available — retry this exact command once with sandbox_permissions (the narrowest wider mode that suffices) + justification; the approval prompt asks the user]'
  return offersEscalation ? [denial, hint] : [denial]
}

function mentions(text: string, signatures: readonly string[]): boolean {
  const lowerCase = text.toLowerCase()
  return signatures.some((signature) => lowerCase.includes(signature.toLowerCase()))
}
