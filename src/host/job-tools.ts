// What DSH's job tools and its own shell tool look like from the outside.
import { isRecord } from '../base/unknown.ts'
import { JOB_INPUT_TOOL } from '../shared/job-input.ts'
import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import { jobRefusal, ownerOf } from './jobs.ts'
import { currentValue } from './settings.ts'
import type { Jobs, ToolCall, ToolDefinition } from './types.ts'

export const JOB_OUTPUT_TOOL = 'job_output'
export const JOB_TOOLS = [JOB_OUTPUT_TOOL, 'job_list', 'job_kill', JOB_INPUT_TOOL]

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
  const tool = agent.visibleTool(toolName)
  if (!tool || !host.hasModernJobs || !hasJobs(host, agent) || !parameterOf(tool, 'run_in_background')) return false
  return !killsAtTimeout(host, tool) && jobRefusal(host, agent) === undefined
}

/** Whether the user has turned `promoteOnTimeout` off for this tool of DSH's. DSH 0.1 has no such setting. */
export function killsAtTimeout(host: Host, hostTool: ToolDefinition): boolean {
  if (!host.hasModernJobs) return false
  // A preset's rows are not among the loader's entries.
  const rows = [...(host.ctx.registry?.values() ?? [])].flatMap(({ name, fibers }) =>
    name === `tool-${hostTool.name}` ? [...fibers] : [],
  )
  const choices = new Set(rows.map(({ config }) => isRecord(config) && currentValue(config.promoteOnTimeout) === false))
  if (choices.size === 1) return choices.has(true)
  // Where presets differ, nothing but its description tells which row made a tool.
  return /kills the command/.test(parameterOf(hostTool, 'timeoutMs')?.description ?? '')
}

/** Reads through `job_output`, so that there is one place where reading goes on. */
export async function readJob(agent: HostAgent, jobId: string, call: ToolCall): Promise<JobOutput> {
  const tool = agent.visibleTool(JOB_OUTPUT_TOOL)
  if (!tool) throw new Error(`job ${jobId} cannot be read: this agent has no ${JOB_OUTPUT_TOOL} tool`)
  return (await tool.execute({ job_id: jobId, wait: false }, call)) as JobOutput
}

/** A job that the model could not read or stop would be lost to it. */
export function hasJobs(host: Host, agent: HostAgent): boolean {
  return host.find('jobs') !== undefined && agent.visibleTool(JOB_OUTPUT_TOOL) !== undefined
}

export function jobsOf(host: Host, agent: HostAgent): ReturnType<Jobs['list']> {
  return host.find('jobs')?.list(ownerOf(host, agent)) ?? []
}
