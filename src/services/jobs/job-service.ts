import { injectable } from 'tsyringe'
import type { Clock } from '../../base/clock.ts'
import { inject } from '../../base/injection.ts'
import { Tokens } from '../../base/tokens.ts'
import { messageOf } from '../../base/unknown.ts'
import type { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import { hasJobs } from '../../host/job-tools.ts'
import { HostJob, type JobWork } from '../../host/jobs.ts'
import type { ToolCall } from '../../host/types.ts'
import { abortError, CHILD_STILL_RUNNING, type Execution, type Outcome } from '../../shell/execution.ts'
import { joinLines, noteLines } from '../../shell/output/text.ts'
import type { WaitLimits } from '../../shell/plan.ts'
import type { InputArguments } from '../validation/arguments.ts'
import { jobWorkOf, takeRendered } from './job-work.ts'
import { LiveJob } from './live-job.ts'
import { OutputWatch } from './output-watch.ts'
import { noteRunning, runningJob, type RunningJob } from './running-jobs.ts'
import { capNote, STEERING_NOTE, Wait, type WaitReason } from './wait.ts'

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

export interface WaitEnd {
  /** Absent where the work itself ended. */
  reason?: WaitReason
  /** Present with `wait_for`. */
  matched?: boolean
}

export type WaitResult = { end?: WaitEnd } & (
  | { kind: 'finished'; outcome: Outcome; timedOut: boolean }
  | { kind: 'promoted'; jobId: string; waitedMs: number; output: string; matched?: boolean }
)

export interface JobAnswer extends WaitEnd {
  notes: string[]
}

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
    const { timeoutMs, capMs = 0, waitFor, killsAtTimeout, staysInForeground } = limits
    const startedAt = this.clock.now()
    const elapsedMs = (): number => this.clock.now() - startedAt
    const result = Promise.withResolvers<WaitResult>()
    let isOver = false
    let why: { timedOut?: boolean; note?: string } = {}
    let reason: WaitReason | undefined

    /** The first reason wins. */
    const stop = (cause: typeof why = {}, stopped?: string): void => {
      if (!isOver) why = cause
      isOver = true
      execution.stop(stopped)
    }
    /** Returns why the command could not move, if it could not. */
    const promote = (waitedMs: number, ...notes: string[]): string | undefined => {
      if (isOver || staysInForeground) return undefined
      try {
        const moved = this.promote(request, execution, live, [...(watch?.notes ?? []), ...notes])
        const match = watch && { matched: watch.hasMatched }
        result.resolve({ kind: 'promoted', ...moved, waitedMs, ...match, end: { reason, ...match } })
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

    const live = killsAtTimeout ? undefined : this.showLive(request, execution, (stopped) => stop({}, stopped))
    const responses: Record<WaitReason, () => unknown> = {
      cancelled: stop,
      timeout: () => (killsAtTimeout ? stop({ timedOut: true }) : promoteOrKill(timeoutMs, true)),
      searched: () => promoteOrKill(elapsedMs(), false),
      cap: () => promote(capMs),
      steered: () => promote(elapsedMs(), STEERING_NOTE),
      paused() {},
    }
    const wait = new Wait(agent, this.clock, limits, call.signal, (came) => {
      if (!isOver) reason = came
      responses[came]()
    })
    const watch = waitFor && wait.forMatch(waitFor, execution.output, { stdout: '', stderr: '' })

    execution.finished.then(async (outcome) => {
      const end = isOver ? { reason } : {}
      isOver = true
      if (call.signal.aborted) return result.reject(abortError())
      const match = watch && { matched: (await watch.finish()).matched }
      const { timedOut = false, note } = why
      const notes = note ? [note, ...outcome.notes] : [...outcome.notes]
      if (watch && !watch.hasMatched && notes.includes(CHILD_STILL_RUNNING)) notes.push(OUTLIVED_WAIT)
      result.resolve({ kind: 'finished', outcome: { ...outcome, notes }, timedOut, end: { ...end, ...match } })
    }, result.reject)

    try {
      return await result.promise
    } finally {
      wait.close()
      await live?.leave()
    }
  }

  /** This agent's own job, while it runs. */
  running(agent: HostAgent, jobId: string): RunningJob | undefined {
    return runningJob(agent, jobId)
  }

  /**
   * The wait of `job_input`, for a match or else for any output. After input, only what is printed from now on counts:
   * an unread prompt is no answer.
   */
  async waitForJob(
    { agent, call }: Pick<JobRequest, 'agent' | 'call'>,
    { listed, execution: { output } }: RunningJob,
    { text, eof }: Pick<InputArguments, 'text' | 'eof'>,
    limits: WaitLimits,
  ): Promise<JobAnswer> {
    const over = new AbortController()
    const wait = new Wait(agent, this.clock, limits, call.signal, (reason) => over.abort(reason))
    try {
      const earlier = text === '' && !eof ? listed.unread : undefined
      const watch = limits.waitFor && wait.forMatch(limits.waitFor, output, earlier)
      // After the end of input, the job's own end is what is worth waiting for.
      if (!watch && !eof) wait.forPause(output, earlier)
      await listed.untilEnd(over.signal)
      const reason = over.signal.reason as WaitReason | undefined
      const notes = reason === 'cap' ? [capNote(limits.capMs)] : reason === 'steered' ? [STEERING_NOTE] : []
      const match = watch && !call.signal.aborted ? await watch.finish() : { notes: [] }
      return { ...match, reason, notes: [...match.notes, ...notes] }
    } finally {
      wait.close()
    }
  }

  /** What `wait_for` finds in the last output of a job that has ended. */
  search(pattern: RegExp, text: string): Promise<JobAnswer> {
    const watch = new OutputWatch(pattern, this.clock, () => {})
    watch.add(text)
    return watch.finish()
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
