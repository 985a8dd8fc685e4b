import { isDeepStrictEqual } from 'node:util'
import { injectable } from 'tsyringe'
import { inject } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { isRecord, messageOf } from '../../base/unknown.ts'
import type { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import { askApproval, canAskUser, policyOf, sandboxOf } from '../../host/permissions.ts'
import type { Confinement, SandboxPolicy, ToolCall } from '../../host/types.ts'
import { FULL_ACCESS, isConfined, isKnownMode, isWider } from '../../shared/modes.ts'
import { SHELL_LABELS, type Shell } from '../../shared/shell.ts'
import type { Rights } from '../../shell/gate.ts'
import { kindOf } from '../../shell/kinds/kinds.ts'
import type { EscalationRequest } from '../validation/arguments.ts'
import { approvalReason, MAX_TYPED_LENGTH, typingReason, type Subject, type Typing } from './approval-reason.ts'

export type Permit = Pick<Rights, 'policy' | 'isEscalated'>

export interface PermitRequest {
  agent: HostAgent
  call: ToolCall
  shell: Shell
  escalation: EscalationRequest | undefined
  /** Whether the tool has `sandbox_permissions` at all. */
  offersEscalation: boolean
  /** What will run, for the approval prompt. */
  subject?: Subject
  /** Set where the call types into a job, which is running a command with that job's rights. */
  typing?: Typing
  /** The conversation's policy, where the caller has just read it. */
  standing?: SandboxPolicy | undefined
}

/** Decides with what rights a command runs. Every doubt is a refusal, before any process starts. */
@injectable()
export class EscalationService {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(Machine) private readonly machine: Machine,
  ) {}

  /** The session's policy at this moment. */
  standingPolicy(agent: HostAgent): SandboxPolicy | undefined {
    const policy = policyOf(this.host, agent)
    if (policy && !isKnownMode(policy.mode))
      throw new Error(`the sandbox mode "${policy.mode}" is unknown, so nothing was run`)
    return policy
  }

  canEscalate(agent: HostAgent): boolean {
    return canAskUser(this.host, agent)
  }

  canRun(shell: Shell, policy: SandboxPolicy | undefined): boolean {
    return !isConfined(policy) || kindOf(shell).canBeConfined
  }

  /** What `permit` will give if the user agrees. It throws where there is nothing to ask, and starts nothing. */
  foresee(request: PermitRequest): Permit {
    const { agent, shell, escalation, typing, standing = this.standingPolicy(agent) } = request
    if (typing) return { policy: typing.policy, isEscalated: !isWithin(typing.policy, standing) }
    const isEscalated = escalation !== undefined && this.widens(escalation, standing)
    const policy = standing && isEscalated ? { ...standing, mode: escalation.mode } : standing
    if (standing && !this.canRun(shell, policy)) throw this.cannotBeConfined(request, standing)
    // Checked here too, since a shell that is already running would not ask for it.
    if (isConfined(policy)) sandboxOf(this.host)
    return { policy, isEscalated }
  }

  async permit(request: PermitRequest): Promise<Permit> {
    const permit = this.foresee(request)
    const { escalation, typing } = request
    if (permit.isEscalated && typing) await this.askToType(request, typing)
    else if (permit.isEscalated && escalation) await this.askUser(request, escalation)
    return permit
  }

  /** `undefined` means that the policy allows `argv` as it is. */
  async confine(
    shell: Shell,
    argv: string[],
    policy: SandboxPolicy | undefined,
    signal?: AbortSignal,
  ): Promise<Confinement | undefined> {
    if (!policy || policy.mode === FULL_ACCESS) return undefined
    if (!this.canRun(shell, policy)) throw new Error(`${SHELL_LABELS[shell.kind]} cannot be confined`)
    const sandbox = sandboxOf(this.host)
    let confinement: Confinement
    try {
      confinement = await sandbox.confine(argv, policy, signal)
    } catch (error) {
      throw this.machine.isWindows && !signal?.aborted ? workspaceError(policy, error) : error
    }
    if (!confinement?.argv?.length) throw new Error("DSH's sandbox gave no confined command, so nothing was run")
    return confinement
  }

  private widens({ mode, justification }: EscalationRequest, standing: SandboxPolicy | undefined): boolean {
    if (!standing) throw new Error('sandbox_permissions is not available: this DSH has no sandbox to widen')
    const widens = isWider(mode, standing.mode)
    if (!widens && this.host.allowsNeedlessEscalation) return false
    if (!justification) throw new Error('invalid escalation: sandbox_permissions requires a justification')
    if (widens) return true
    throw new Error(
      `sandbox escalation to "${mode}" is not strictly wider than this call's current "${standing.mode}" mode`,
    )
  }

  private async askUser({ agent, call, subject }: PermitRequest, escalation: EscalationRequest): Promise<void> {
    const { mode } = escalation
    const needsApproval = `sandbox escalation to "${mode}" requires approval`
    const answer = await askApproval(this.host, agent, call, approvalReason(escalation, call, subject))
    if (answer === undefined) throw new Error(`${needsApproval}, but no approval service is composed`)
    if (answer === 'allowed-once') return
    if (answer === 'rejected')
      throw new Error(
        `the user rejected escalating this command to "${mode}". Stop and explain why it was needed; do not look for a way round.`,
      )
    if (answer === 'cancelled') throw new Error(`approval for escalating to "${mode}" was cancelled`)
    throw new Error(`${needsApproval}, but no approval channel is available`)
  }

  private async askToType({ agent, call }: PermitRequest, typing: Typing): Promise<void> {
    const problem = `it has rights (${typing.policy?.mode ?? FULL_ACCESS}) that this conversation does not have now`
    if (typing.text.length > MAX_TYPED_LENGTH)
      throw new Error(`${problem}, and the user can approve at most ${MAX_TYPED_LENGTH} characters at a time`)
    const answer = await askApproval(this.host, agent, call, typingReason(typing))
    if (answer !== 'allowed-once')
      throw new Error(`${problem}, and ${answer === 'rejected' ? 'this input was rejected' : 'no approval was given'}`)
  }

  private cannotBeConfined({ agent, shell, offersEscalation }: PermitRequest, { mode }: SandboxPolicy): Error {
    const waysForward = [
      agent.visibleTool('pwsh') && 'use the pwsh tool, which is sandboxed',
      offersEscalation &&
        this.canEscalate(agent) &&
        `repeat this call with sandbox_permissions "${FULL_ACCESS}" and a justification, which asks the user to approve it once`,
    ].filter(Boolean)
    const advice = waysForward.join('; or ') || 'ask the user to choose Full access'
    return new Error(
      `${SHELL_LABELS[shell.kind]} cannot start inside the Windows sandbox (${mode} mode), so nothing was run. Instead, ${advice}.`,
    )
  }
}

/** A mode does not say it all: the folder that Workspace Write opens can change. */
function isWithin(policy: SandboxPolicy | undefined, standing: SandboxPolicy | undefined): boolean {
  if (!standing || !isConfined(standing)) return true
  if (!policy || isWider(policy.mode, standing.mode)) return false
  return isDeepStrictEqual({ ...policy, mode: standing.mode }, { ...standing })
}

/** Windows' sandbox fails for a workspace, whichever shell asks, so no shell is blamed. */
function workspaceError({ workspaceRoot }: SandboxPolicy, cause: unknown): Error {
  const message = `DSH's sandbox could not be set up for the workspace ${workspaceRoot}, so nothing was run: ${messageOf(cause)}
pwsh fails here in the same way. The sandbox needs a folder on NTFS that the user owns and that does not hold the temp folder, as the home folder does. Ask the user to open such a project folder, or for Full access.`
  return Object.assign(new Error(message, { cause }), isRecord(cause) && { code: cause.code })
}
