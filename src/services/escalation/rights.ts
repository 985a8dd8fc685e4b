import { isDeepStrictEqual } from 'node:util'
import type { HostAgent } from '../../host/agent.ts'
import { FULL_ACCESS, isWider } from '../../shared/modes.ts'
import type { EscalationService, Permit, PermitRequest } from './escalation-service.ts'

/** A decision on rights, together with the means to tell whether it still stands. */
export interface Rights extends Permit {
  /** Reads the conversation's policy again, and throws if it has changed. Nothing may be awaited between this and the act. */
  confirm(): void
}

/** Nothing has run, and the call may decide its rights again. */
export class RightsChangedError extends Error {
  constructor() {
    super('the sandbox mode changed, so nothing was run')
  }
}

/** The rights of one call. This may ask the user. */
export async function decideRights(escalation: EscalationService, request: PermitRequest): Promise<Rights> {
  const standing = standingRights(escalation, request.agent)
  const permit = await escalation.permit({ ...request, standing: standing.policy })
  if (!permit.isEscalated) return { ...permit, confirm: standing.confirm }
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
