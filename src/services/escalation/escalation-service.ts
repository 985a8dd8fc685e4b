import { inject, injectable } from 'tsyringe'
import type { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import type { Confinement, SandboxPolicy, ToolCall } from '../../host/types.ts'
import { SHELL_LABELS, type Shell } from '../../shared/shell.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import { FULL_ACCESS, isKnownMode, isWider } from './modes.ts'

export interface EscalationRequest {
  mode: string
  justification: string
}

export interface Permit {
  /** Absent where the host has no sandbox. */
  policy: SandboxPolicy | undefined
  /** The user granted it for this one call. */
  isEscalated: boolean
}

export interface PermitRequest {
  agent: HostAgent
  call: ToolCall
  shell: Shell
  escalation: EscalationRequest | undefined
  /** Whether the tool has `sandbox_permissions` at all. */
  offersEscalation: boolean
}

/** Decides with what rights a command runs. Every doubt is a refusal, before any process starts. */
@injectable()
export class EscalationService {
  constructor(@inject(Host) private readonly host: Host) {}

  /** The session's policy at this moment. */
  standingPolicy(agent: HostAgent): SandboxPolicy | undefined {
    if (this.host.require('shell').sandboxMode === undefined) return undefined
    const policy = this.host.require('sandboxPolicy').resolve({ session: agent.raw.session })
    if (!isKnownMode(policy.mode)) throw new Error(`the sandbox mode "${policy.mode}" is unknown, so nothing was run`)
    return policy
  }

  canEscalate(agent: HostAgent): boolean {
    const approval = this.host.find('approval')
    if (!approval || agent.isSubagent) return false
    return (approval.overrideOf?.(agent.raw.session) ?? approval.config?.policy) !== 'never'
  }

  canRun(shell: Shell, policy: SandboxPolicy | undefined): boolean {
    return !policy || policy.mode === FULL_ACCESS || SHELL_KINDS[shell.kind].canBeConfined
  }

  async permit(request: PermitRequest): Promise<Permit> {
    const { agent, shell, escalation } = request
    const standing = this.standingPolicy(agent)
    const isEscalated = escalation !== undefined && this.widens(escalation, standing)
    const policy = standing && isEscalated ? { ...standing, mode: escalation.mode } : standing
    if (standing && !this.canRun(shell, policy)) throw this.cannotBeConfined(request, standing)
    // Checked here too, since a shell that is already running would not ask for it.
    if (policy && policy.mode !== FULL_ACCESS) this.host.require('sandbox')
    if (isEscalated) await this.askUser(request, escalation)
    return { policy, isEscalated }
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
    const confinement = await this.host.require('sandbox').confine(argv, policy, signal)
    if (!confinement?.argv?.length) throw new Error("DSH's sandbox gave no confined command, so nothing was run")
    return confinement
  }

  private widens({ mode }: EscalationRequest, standing: SandboxPolicy | undefined): boolean {
    if (!standing) throw new Error('sandbox_permissions is not available: this DSH has no sandbox to widen')
    if (isWider(mode, standing.mode)) return true
    if (mode === standing.mode && this.host.allowsSameModeEscalation) return false
    throw new Error(
      `sandbox escalation to "${mode}" is not strictly wider than this call's current "${standing.mode}" mode`,
    )
  }

  private async askUser({ agent, call }: PermitRequest, { mode, justification }: EscalationRequest): Promise<void> {
    const needsApproval = `sandbox escalation to "${mode}" requires approval`
    const approval = this.host.find('approval')
    if (!approval) throw new Error(`${needsApproval}, but no approval service is composed`)
    const reason = `escalate sandbox to ${mode}: ${justification}`
    const answer = await approval.request({
      agent: agent.raw,
      toolName: call.name,
      callId: call.callId,
      reason,
      displayReason: { en: reason, zh: `将沙箱权限提升到 ${mode}：${justification}` },
      signal: call.signal,
    })
    if (answer === 'allowed-once') return
    if (answer === 'rejected') throw new Error(`the user rejected escalating this command to "${mode}"`)
    if (answer === 'cancelled') throw new Error(`approval for escalating to "${mode}" was cancelled`)
    throw new Error(`${needsApproval}, but no approval channel is available`)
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
