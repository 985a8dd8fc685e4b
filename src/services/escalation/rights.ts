import { isDeepStrictEqual } from 'node:util'
import type { HostAgent } from '../../host/agent.ts'
import { FULL_ACCESS, isWider } from '../../shared/modes.ts'
import { RightsChangedError, type Rights } from '../../shell/gate.ts'
import type { EscalationService, PermitRequest } from './escalation-service.ts'

/** The rights of one call, which were `standing` when its planning began. This may ask the user. */
export async function decideRights(
  escalation: EscalationService,
  request: PermitRequest,
  standing: Rights,
): Promise<Rights> {
  const permit = await escalation.permit({ ...request, standing: standing.policy })
  // Typed input is approved for the conversation as it stood.
  if (!permit.isEscalated || request.typing) return { ...permit, confirm: standing.confirm }
  return {
    ...permit,
    // An approval stands unless the user has taken rights away since being asked.
    confirm() {
      const mode = escalation.standingPolicy(request.agent)?.mode ?? FULL_ACCESS
      if (isWider(standing.policy?.mode ?? FULL_ACCESS, mode))
        throw new Error(
          `the user changed the sandbox mode to ${mode} after this call asked for approval, so nothing was run`,
        )
    },
  }
}

/** What the conversation has without asking. */
export function standingRights(escalation: EscalationService, agent: HostAgent): Rights {
  const policy = escalation.standingPolicy(agent)
  return {
    policy,
    isEscalated: false,
    confirm() {
      if (!isDeepStrictEqual(escalation.standingPolicy(agent), policy)) throw new RightsChangedError()
    },
  }
}
