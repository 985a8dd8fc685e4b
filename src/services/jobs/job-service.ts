import { inject, injectable } from 'tsyringe'
import type { Clock } from '../../base/clock.ts'
import type { Disposer } from '../../base/disposers.ts'
import { Tokens } from '../../base/tokens.ts'
import { messageOf } from '../../base/unknown.ts'
import type { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import { hasJobs } from '../../host/job-tools.ts'
import { startJob } from '../../host/jobs.ts'
import type { ToolCall } from '../../host/types.ts'
import { abortError, type Execution, type Outcome } from '../shell/execution.ts'
import { joinLines, noteLines } from '../shell/output/text.ts'
import { jobWorkOf, takeRendered } from './job-work.ts'

/** A job list shows the label whole, and a command can be a megabyte. */
const MAX_LABEL_LENGTH = 2000
/** How long a command runs before steering moves it: time to start in the right shell, and for a quick one to end. */
const STEERING_GRACE_MS = 250

export interface JobRequest {
  agent: HostAgent
  call: ToolCall
  command: string
  /** Names the job: `bash-1`. */
  kind: string
  offersEscalation: boolean
}

export interface WaitLimits {
  /** Moves the command to a job, or else kills it. */
  timeoutMs: number
  /** Moves the command to a job, and never kills it. */
  capMs: number | undefined
}

export type WaitResult =
  | { kind: 'finished'; outcome: Outcome; timedOut: boolean }
  | { kind: 'promoted'; jobId: string; waitedMs: number; output: string }

/** Background commands, and the wait that turns a foreground command into one. */
@injectable()
export class JobService {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  isAvailable(agent: HostAgent): boolean {
    return hasJobs(this.host, agent)
  }

  /** `begin` is called only once the host has admitted the job. */
  start({ agent, call, command, kind, offersEscalation }: JobRequest, begin: () => Execution): string {
    if (!this.isAvailable(agent)) throw new Error('background jobs unavailable: this agent has no job tools')
    const label = command.length > MAX_LABEL_LENGTH ? `${command.slice(0, MAX_LABEL_LENGTH).toWellFormed()}…` : command
    return startJob(this.host, agent, call, { kind, label }, () => jobWorkOf(begin(), offersEscalation))
  }

  /** The first of these ends the wait: the command's end, a cancel, the timeout, the cap, a steering message. */
  async wait(request: JobRequest, execution: Execution, { timeoutMs, capMs }: WaitLimits): Promise<WaitResult> {
    const { agent, call } = request
    const startedAt = this.clock.now()
    const result = Promise.withResolvers<WaitResult>()
    let isOver = false
    let timeoutNote: string | undefined

    /** Returns why the command could not move, if it could not. */
    const promote = (waitedMs: number, notes: string[] = []): string | undefined => {
      if (isOver) return undefined
      try {
        result.resolve(this.promote(request, execution, waitedMs, notes))
        isOver = true
        return undefined
      } catch (error) {
        return messageOf(error)
      }
    }
    const stop = (): void => {
      isOver = true
      execution.stop()
    }
    const onTimeout = (): void => {
      const refusal = promote(timeoutMs)
      if (refusal === undefined) return
      timeoutNote = `the command was killed, since it could not move to the background (${refusal})`
      stop()
    }

    execution.finished.then((outcome) => {
      isOver = true
      if (call.signal.aborted) return result.reject(abortError())
      const notes = timeoutNote ? [timeoutNote, ...outcome.notes] : outcome.notes
      result.resolve({ kind: 'finished', outcome: { ...outcome, notes }, timedOut: timeoutNote !== undefined })
    }, result.reject)

    call.signal.addEventListener('abort', stop)
    if (call.signal.aborted) stop()
    const disposers: Disposer[] = [
      () => call.signal.removeEventListener('abort', stop),
      this.clock.after(timeoutMs, onTimeout),
    ]
    if (capMs !== undefined && capMs < timeoutMs) disposers.push(this.clock.after(capMs, () => promote(capMs)))
    const later = (delayMs: number, step: () => void): void => void disposers.push(this.clock.after(delayMs, step))
    const yieldToUser = (): void =>
      void promote(this.clock.now() - startedAt, ['the user has sent a message; read it first'])
    // A quick command never pays for the listener.
    later(STEERING_GRACE_MS, () => disposers.push(agent.onSteering(() => later(0, yieldToUser))))
    try {
      return await result.promise
    } finally {
      for (const dispose of disposers) dispose()
    }
  }

  private promote(request: JobRequest, execution: Execution, waitedMs: number, notes: string[]): WaitResult {
    let output = ''
    // Taken inside the start: DSH 0.2 reads the rest before it returns, and a refusal must take nothing.
    const jobId = this.start(request, () => {
      execution.output.release('all')
      output = joinLines(takeRendered(execution.output), ...noteLines([...execution.handOver(), ...notes]))
      return execution
    })
    return { kind: 'promoted', jobId, waitedMs, output }
  }
}
