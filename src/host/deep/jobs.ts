import type { HostAgent } from '../agent.ts'
import type { Host } from '../host.ts'

export function isJobRunning(host: Host, agent: HostAgent, jobId: string): boolean {
  const jobs = host.find('jobs')
  const caller = typeof jobs?.remove === 'function' ? agent.id : agent.raw
  return jobs?.list(caller).some(({ id, status }) => id === jobId && status === 'running') ?? false
}
