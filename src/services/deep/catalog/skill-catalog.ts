import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../../host/agent.ts'
import { Host } from '../../../host/host.ts'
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
@injectable()
export class SkillCatalog {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
  ) {}

  async search(query: string, signal: AbortSignal): Promise<SkillEntry[]> {
    const skills = this.host.find('skills')
    if (!skills) throw new Error('searching skills is unsupported: this DSH has no skills service')
    const summaries = await skills.list({
      cwd: await this.agent.currentDirectory(signal),
      scope: this.agent.raw,
      signal,
    })
    const canLoad = this.agent.visibleTool('skill') !== undefined
    const entries = summaries.map(({ name, description, whenToUse, source, invocation }) => ({
      name,
      description: whenToUse ? `${description} ${whenToUse}` : description,
      source,
      modelInvocable: canLoad && invocation.modelInvocable,
      userInvocable: invocation.userInvocable,
    }))
    return matching(entries, query)
  }
}
