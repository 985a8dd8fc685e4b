import type { HostAgent } from '../../host/agent.ts'
import type { HostJob, JobOutcome } from '../../host/jobs.ts'
import type { Execution } from '../../shell/execution.ts'

export interface RunningJob {
  listed: HostJob
  label: string
  execution: Execution
  done: Promise<JobOutcome>
}

/** Not in the container, because a job outlives a reload of the plugin and must still take input then. */
const RUNNING = new Map<string, RunningJob>()

export function noteRunning(agent: HostAgent, job: RunningJob): void {
  const key = keyOf(agent, job.listed.id)
  RUNNING.set(key, job)
  void job.done.then(() => RUNNING.delete(key))
}

/** Finds only this agent's own jobs. */
export function runningJob(agent: HostAgent, jobId: string): RunningJob | undefined {
  return RUNNING.get(keyOf(agent, jobId))
}

function keyOf(agent: HostAgent, jobId: string): string {
  return JSON.stringify([agent.id, jobId])
}
