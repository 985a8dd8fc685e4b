// What DSH's job tools and its own shell tool look like from the outside.
import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import type { Jobs, ToolDefinition } from './types.ts'

export const JOB_OUTPUT_TOOL = 'job_output'
export const JOB_TOOLS = [JOB_OUTPUT_TOOL, 'job_list', 'job_kill', 'job_input']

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
  const timeout = parameterOf(agent.visibleTool(toolName), 'timeoutMs')
  if (!hasJobs(host, agent) || !timeout?.description?.includes('moves to the background')) return false
  return jobsOf(host, agent).filter(isActive).length < MAX_ACTIVE_JOBS
}

/** A job that the model could not read or stop would be lost to it. */
export function hasJobs(host: Host, agent: HostAgent): boolean {
  return host.find('jobs') !== undefined && agent.visibleTool(JOB_OUTPUT_TOOL) !== undefined
}

export function jobsOf(host: Host, agent: HostAgent): ReturnType<Jobs['list']> {
  return host.find('jobs')?.list(host.hasModernJobs ? agent.id : agent.raw) ?? []
}
