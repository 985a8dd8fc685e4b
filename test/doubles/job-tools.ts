import { joinLines, renderRead } from './job-output.ts'
import { statusLine, type Jobs } from './jobs.ts'
import type { Kernel } from './kernel.ts'

const TEXT = { type: 'string' }
const JOB = { type: 'object' }

/** `job_output` and `job_kill`. Only on 0.2 does steering end a wait. */
export function jobTools(kernel: Kernel, { service, callerOf, find }: Jobs) {
  async function waitFor(args: any, { agent, signal }: any) {
    const steering = new AbortController()
    const check = () => {
      if (kernel.modern && agent.inbox.nextStep.some((message: any) => message.source.kind === 'user')) steering.abort()
    }
    const stopListening = kernel.ctx.on('agent/inbox/inserted', check)
    check()
    try {
      const timeoutMs = Math.min(args.timeout_ms ?? 30_000, 600_000)
      await service.wait(args.job_id, timeoutMs, callerOf(agent), AbortSignal.any([signal, steering.signal]))
      return {}
    } catch (error) {
      if (!steering.signal.aborted) throw error
      return { detail: 'user steered' }
    } finally {
      stopListening()
    }
  }

  const jobOutput = {
    name: 'job_output',
    description: 'Reads a job.',
    parameters: {
      type: 'object',
      properties: { job_id: TEXT, wait: { type: 'boolean' }, timeout_ms: { type: 'number' } },
    },
    output: outputOf({ text: TEXT, job: JOB }, ({ text, job }) =>
      joinLines(text || '(no new output)', statusLine(job)),
    ),
    async execute(args: any, exec: any) {
      const caller = callerOf(exec.agent)
      const interruption = args.wait === true ? await waitFor(args, exec) : {}
      const read = service.read(args.job_id, caller)
      if (!kernel.modern) return { text: read.text, job: read.snapshot }
      return { text: renderRead(read, find(args.job_id, caller).spillPaths), job: { ...read.job, ...interruption } }
    },
  }

  const jobKill = {
    name: 'job_kill',
    description: 'Stops a job.',
    parameters: { type: 'object', properties: { job_id: TEXT, reason: TEXT } },
    output: outputOf({ outcome: TEXT, job: JOB }, ({ outcome, job }) =>
      outcome === 'already-finished'
        ? `job ${job.id} had already finished ${statusLine(job)}`
        : `requested cancellation of job ${job.id}`,
    ),
    async execute({ job_id: id, reason }: any, { agent }: any) {
      const caller = callerOf(agent)
      const outcome = service.kill(id, caller, reason)
      find(id, caller).reported = true
      return { outcome: outcome === 'requested' ? 'cancellation-requested' : outcome, job: service.get(id, caller) }
    },
  }

  return [jobOutput, jobKill]
}

function outputOf(properties: object, text: (value: any) => string) {
  return {
    schema: { type: 'object', properties, required: Object.keys(properties), additionalProperties: false },
    render: (_args: unknown, value: unknown) => [{ type: 'text', text: text(value) }],
  }
}
