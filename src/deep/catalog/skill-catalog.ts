import type { HostAgent } from '../../host/agent.ts'
import { hasSkills, skillsOf } from '../../host/skills.ts'
import { matching } from './search.ts'

export interface SkillEntry {
  name: string
  description: string
  source: string
  /** Whether this agent can load it with the `skill` tool. */
  modelInvocable: boolean
  userInvocable: boolean
}

/** Searches DSH's summaries of skills. It never asks for a body. */
export async function searchSkills(agent: HostAgent, query: string, signal: AbortSignal): Promise<SkillEntry[]> {
  const { host } = agent
  if (!hasSkills(host)) throw new Error('searching skills is unsupported: this DSH has no skills service')
  const summaries = await skillsOf(host, agent, signal)
  const canLoad = agent.visibleTool('skill') !== undefined
  const entries = summaries.map(({ name, description, whenToUse, source, invocation }) => ({
    name,
    description: whenToUse ? `${description} ${whenToUse}` : description,
    source,
    modelInvocable: canLoad && invocation.modelInvocable,
    userInvocable: invocation.userInvocable,
  }))
  return matching(entries, query)
}
