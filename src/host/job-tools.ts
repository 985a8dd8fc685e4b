// What DSH's job tools and its own shell tool look like from the outside.
import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import type { ToolDefinition } from './types.ts'

export const JOB_OUTPUT_TOOL = 'job_output'

const MAX_ACTIVE_JOBS = 10

export interface JobOutput {
  text: string
  job: { status: string; detail?: string }
}

export function isActive(job: { status: string }): boolean {
  return job.status === 'running' || job.status === 'stopping'
}

export function parameterOf(tool: ToolDefinition | undefined, name: string): { description?: string } | undefined {
  return (tool?.parameters.properties as Record<string, { description?: string }> | undefined)?.[name]
}

/** Whether DSH's own shell tool would turn a command into a job at its timeout. Otherwise it kills the command. */
export function movesToBackground(host: Host, agent: HostAgent, toolName: string): boolean {
  const jobs = host.find('jobs')
  const timeout = parameterOf(agent.visibleTool(toolName), 'timeoutMs')
  if (!jobs || !timeout?.description?.includes('moves to the background')) return false
  if (!agent.visibleTool(JOB_OUTPUT_TOOL)) return false
  const caller = typeof jobs.remove === 'function' ? agent.id : agent.raw
  return jobs.list(caller).filter(isActive).length < MAX_ACTIVE_JOBS
}
