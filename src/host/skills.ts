import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import type { Agent } from './types.ts'

export interface SkillSummary {
  name: string
  description: string
  whenToUse?: string
  source: string
  invocation: { modelInvocable: boolean; userInvocable: boolean }
}

interface Skills {
  list(view: { cwd: string; scope: Agent; signal: AbortSignal }): Promise<SkillSummary[]>
}

export function hasSkills(host: Host): boolean {
  return host.ctx.get('skills') !== undefined
}

export async function skillsOf(host: Host, agent: HostAgent, signal: AbortSignal): Promise<SkillSummary[]> {
  const view = { cwd: await agent.currentDirectory(signal), scope: agent.raw, signal }
  return (host.ctx.get('skills') as Skills).list(view)
}
