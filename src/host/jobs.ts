import { messageOf } from '../base/unknown.ts'
import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import type { Agent, OutputStream, ToolCall } from './types.ts'

export const CHANNELS = ['stdout', 'stderr'] as const
export type ChannelName = (typeof CHANNELS)[number]

/** DSH takes no endless wait. Ours are ended by their signal. */
const LONGEST_WAIT_MS = 2 ** 31 - 1
const UNREAD_END_LENGTH = 64 * 1024

export interface JobOutcome {
  status: 'completed' | 'killed' | 'failed'
  detail: string
  exitCode?: number
}

/** Running work, with its output in the forms that both generations ask for. Every read consumes. */
export interface JobWork {
  cancel(reason?: string): void
  /** Never rejects. */
  done: Promise<JobOutcome>
  /** DSH 0.1 reads when the model asks, and takes the text as it is. */
  readRendered(): string
  /** DSH 0.2 polls each stream, and renders them itself. */
  readStream(channel: ChannelName): OutputStream
}

/** What DSH 0.2 gives a job's producer. */
interface Producer {
  append(text: string, options: { channel: ChannelName; gapBefore?: true }): void
}

/** A job of ours in DSH's list. */
export class HostJob {
  readonly id: string
  /** The end of what DSH 0.2 has collected and the model has not read. DSH 0.1 collects nothing ahead of a read. */
  unread = { stdout: '', stderr: '' }
  private readonly owner: Agent | string
  private readonly spillPaths: Partial<Record<ChannelName, string>> = {}
  private work: JobWork | undefined
  private producer: Producer | undefined

  /** Throws, without calling `begin`, if the host refuses the job. */
  constructor(
    private readonly host: Host,
    agent: HostAgent,
    call: ToolCall,
    job: { kind: string; label: string },
    begin: () => JobWork,
  ) {
    this.owner = ownerOf(host, agent)
    this.id = host.require('jobs').start({
      ...job,
      owner: this.owner,
      toolCall: { callId: call.callId, rootCallId: call.rootCallId ?? call.callId },
      output: CHANNELS.map((channel) => ({ channel, read: (fromByte: number) => this.collect(channel, fromByte) })),
      run: (producer?: Producer) => {
        this.producer = producer
        const { cancel, done, readRendered } = (this.work = begin())
        return { cancel, done, readOutput: readRendered }
      },
    })
  }

  /** Never rejects. A job that ends during this wait gets no notice from DSH, so the caller must tell the model. */
  async untilEnd(signal: AbortSignal): Promise<void> {
    await this.host
      .find('jobs')
      ?.wait(this.id, LONGEST_WAIT_MS, this.owner, signal)
      .catch(() => {})
  }

  /** Hands DSH 0.2 what it would otherwise collect only at its next poll. */
  flush(): void {
    if (!this.producer) return
    for (const channel of CHANNELS) {
      const { text, lossy } = this.collect(channel, 0)
      this.producer.append(text, { channel, ...(lossy && { gapBefore: true }) })
    }
  }

  noteRead(): void {
    this.unread = { stdout: '', stderr: '' }
  }

  /** `job_output` will go on from here. The user still sees it all. */
  skipUnread(): void {
    this.flush()
    this.host.require('jobs').read(this.id, this.owner)
    this.noteRead()
  }

  /** Takes an ended job off DSH 0.2's list. */
  remove(): void {
    try {
      this.host.find('jobs')?.remove?.(this.id, this.owner)
    } catch {
      // It left with its agent.
    }
  }

  private collect(channel: ChannelName, fromByte: number): { text: string; lossy: boolean; nextOffset: number } {
    const { text, truncated, spillPath: named } = this.work?.readStream(channel) ?? { text: '', truncated: false }
    if (text) this.unread[channel] = (this.unread[channel] + text).slice(-UNREAD_END_LENGTH)
    // Every read must name the file: DSH takes one that does not to mean that the file is gone.
    if (truncated || named) this.spillPaths[channel] = named
    const spillPath = this.spillPaths[channel]
    return { text, nextOffset: fromByte + Buffer.byteLength(text), lossy: truncated, ...(spillPath && { spillPath }) }
  }
}

/** Why DSH would refuse this agent a job now. It does not tell its limit, so it is offered a job that fails to begin. */
export function jobRefusal(host: Host, agent: HostAgent): string | undefined {
  let wasAdmitted = false
  const run = (): never => {
    wasAdmitted = true
    throw new Error('only a probe')
  }
  try {
    host.require('jobs').start({ kind: 'probe', label: 'probe', owner: ownerOf(host, agent), run })
  } catch (error) {
    if (!wasAdmitted) return messageOf(error)
  }
  return undefined
}

export function ownerOf(host: Host, agent: HostAgent): Agent | string {
  return host.hasModernJobs ? agent.id : agent.raw
}
