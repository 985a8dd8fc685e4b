import { injectable } from 'tsyringe'
import { inject } from '../../base/injection.ts'
import type { Clock } from '../../base/clock.ts'
import type { Disposer } from '../../base/disposers.ts'
import { Tokens } from '../../base/tokens.ts'
import { messageOf } from '../../base/unknown.ts'
import type { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import { hasJobs } from '../../host/job-tools.ts'
import { HostJob, type JobWork } from '../../host/jobs.ts'
import type { ToolCall } from '../../host/types.ts'
import { abortError, CHILD_STILL_RUNNING, type Execution, type Outcome } from '../../shell/execution.ts'
import { joinLines, noteLines } from '../../shell/output/text.ts'
import { jobWorkOf, takeRendered } from './job-work.ts'
import { LiveJob } from './live-job.ts'
import { OutputWatch } from './output-watch.ts'
import { noteRunning } from './running-jobs.ts'
import { onSteeringAfterGrace, STEERING_NOTE } from './steering.ts'

/** A job list shows the label whole, and a command can be a megabyte. */
const MAX_LABEL_LENGTH = 2000
const OUTLIVED_WAIT = 'wait_for cannot follow a child after the command has ended; start a server without &'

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
  /** A match in the output moves the command to a job, or else kills it. */
  waitFor?: RegExp
  /** The user's choice. It does not apply with `waitFor`, which asks for a job. */
  killsAtTimeout?: boolean
}

export type WaitResult =
  | { kind: 'finished'; outcome: Outcome & { stopped?: string }; timedOut: boolean }
  | { kind: 'promoted'; jobId: string; waitedMs: number; output: string; matched?: boolean }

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
  start(request: JobRequest, begin: () => Execution): string {
    let execution!: Execution
    let work!: JobWork
    const listed = this.list(request, () => (work = jobWorkOf((execution = begin()), request.offersEscalation)))
    noteRunning(request.agent, { listed, label: labelOf(request), execution, done: work.done })
    return listed.id
  }

  /** The first of these ends the wait: the command's end, a cancel, a match, the timeout, the cap, a steering message. */
  async wait(request: JobRequest, execution: Execution, limits: WaitLimits): Promise<WaitResult> {
    const { agent, call } = request
    const { timeoutMs, capMs, waitFor } = limits
    const killsAtTimeout = limits.killsAtTimeout && !waitFor
    const startedAt = this.clock.now()
    const elapsedMs = (): number => this.clock.now() - startedAt
    const result = Promise.withResolvers<WaitResult>()
    let isOver = false
    let why: { timedOut?: boolean; note?: string; stopped?: string } = {}

    /** The first reason wins. */
    const stop = (reason: typeof why = {}): void => {
      if (!isOver) why = reason
      isOver = true
      execution.stop()
    }
    /** Returns why the command could not move, if it could not. */
    const promote = (waitedMs: number, ...notes: string[]): string | undefined => {
      if (isOver) return undefined
      try {
        const moved = this.promote(request, execution, live, [...(watch?.notes ?? []), ...notes])
        result.resolve({ kind: 'promoted', ...moved, waitedMs, ...(watch && { matched: watch.hasMatched }) })
        isOver = true
        return undefined
      } catch (error) {
        return messageOf(error)
      }
    }
    const promoteOrKill = (waitedMs: number, timedOut: boolean): void => {
      const refusal = promote(waitedMs)
      if (refusal === undefined) return
      stop({ timedOut, note: `the command was killed, since it could not move to the background (${refusal})` })
    }

    const live = killsAtTimeout
      ? undefined
      : this.showLive(request, execution, (stopped) => stop(stopped === undefined ? {} : { stopped }))
    const watch = waitFor && new OutputWatch(waitFor, this.clock, () => promoteOrKill(elapsedMs(), false))
    watch?.follow(execution.output, { stdout: '', stderr: '' })

    execution.finished.then((outcome) => {
      isOver = true
      if (call.signal.aborted) return result.reject(abortError())
      const { timedOut = false, note, ...stopped } = why
      const notes = note ? [note, ...outcome.notes] : [...outcome.notes]
      if (watch && !watch.hasMatched && notes.includes(CHILD_STILL_RUNNING)) notes.push(OUTLIVED_WAIT)
      result.resolve({ kind: 'finished', outcome: { ...outcome, ...stopped, notes }, timedOut })
    }, result.reject)

    const cancel = (): void => stop()
    call.signal.addEventListener('abort', cancel)
    if (call.signal.aborted) cancel()
    const disposers: Disposer[] = [
      () => call.signal.removeEventListener('abort', cancel),
      () => watch?.close(),
      this.clock.after(timeoutMs, () => (killsAtTimeout ? stop({ timedOut: true }) : promoteOrKill(timeoutMs, true))),
      onSteeringAfterGrace(agent, this.clock, () => promote(elapsedMs(), STEERING_NOTE)),
    ]
    if (capMs !== undefined && capMs < timeoutMs) disposers.push(this.clock.after(capMs, () => promote(capMs)))
    try {
      return await result.promise
    } finally {
      for (const dispose of disposers) dispose()
      await live?.leave()
    }
  }

  private list(request: JobRequest, begin: () => JobWork): HostJob {
    const { agent, call, kind } = request
    if (!this.isAvailable(agent)) throw new Error('background jobs unavailable: this agent has no job tools')
    return new HostJob(this.host, agent, call, { kind, label: labelOf(request) }, begin)
  }

  /** Not on DSH 0.1, which can neither show a job's output nor take a job off its list. */
  private showLive(request: JobRequest, execution: Execution, onStop: (reason?: string) => void): LiveJob | undefined {
    if (!this.host.hasModernJobs) return undefined
    const work = jobWorkOf(execution, request.offersEscalation)
    try {
      return new LiveJob(execution.output, work, (shown) => this.list(request, () => shown), onStop)
    } catch {
      // A full list never prevents a foreground command.
      return undefined
    }
  }

  private promote(
    request: JobRequest,
    execution: Execution,
    live: LiveJob | undefined,
    notes: string[],
  ): { jobId: string; output: string } {
    let output = ''
    const handOver = (): Execution => {
      execution.output.release()
      output = joinLines(takeRendered(execution.output), ...noteLines([...execution.handOver(), ...notes]))
      return execution
    }
    // Taken inside the start: DSH 0.2 reads the rest before it returns, and a refusal must take nothing.
    if (!live) return { jobId: this.start(request, handOver), output }
    handOver()
    noteRunning(request.agent, { listed: live.keep(), label: labelOf(request), execution, done: live.work.done })
    return { jobId: live.listed.id, output }
  }
}

function labelOf({ command }: JobRequest): string {
  return command.length > MAX_LABEL_LENGTH ? `${command.slice(0, MAX_LABEL_LENGTH).toWellFormed()}…` : command
}
