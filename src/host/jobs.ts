import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import type { OutputStream, ToolCall } from './types.ts'

export interface JobOutcome {
  status: 'completed' | 'killed' | 'failed'
  detail: string
  exitCode?: number
}

/** Running work, with its output in the forms that both generations ask for. Every read consumes. */
export interface JobWork {
  cancel(): void
  /** Never rejects. */
  done: Promise<JobOutcome>
  /** DSH 0.1 reads when the model asks, and takes the text as it is. */
  readRendered(): string
  /** DSH 0.2 polls each stream, and renders them itself. */
  readStream(channel: 'stdout' | 'stderr'): OutputStream
}

/** Throws, without calling `begin`, if the host refuses the job. */
export function startJob(
  host: Host,
  agent: HostAgent,
  call: ToolCall,
  job: { kind: string; label: string },
  begin: () => JobWork,
): string {
  const jobs = host.find('jobs')
  if (!jobs) throw new Error('background jobs unavailable: this DSH has no job service')
  let work: JobWork | undefined
  function source(channel: 'stdout' | 'stderr'): object {
    // Every read must name the file: DSH takes one that does not to mean that the file is gone.
    let spillPath: string | undefined
    return {
      channel,
      read(fromByte: number) {
        const { text, truncated, spillPath: named } = work?.readStream(channel) ?? { text: '', truncated: false }
        if (truncated || named) spillPath = named
        return {
          text,
          nextOffset: fromByte + Buffer.byteLength(text),
          lossy: truncated,
          ...(spillPath && { spillPath }),
        }
      },
    }
  }
  return jobs.start({
    ...job,
    owner: host.hasModernJobs ? agent.id : agent.raw,
    toolCall: { callId: call.callId, rootCallId: call.rootCallId ?? call.callId },
    output: [source('stdout'), source('stderr')],
    run() {
      const { cancel, done, readRendered } = (work = begin())
      return { cancel, done, readOutput: readRendered }
    },
  })
}
