// `job_input`, from its arguments to its value.
import { once } from 'node:events'
import { inject, perAgent } from '../base/injection.ts'
import { isRecord, messageOf } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { isActive, jobsOf, readJob, type JobOutput } from '../host/job-tools.ts'
import { callLimits } from '../host/limits.ts'
import type { ToolCall, ToolDefinition } from '../host/types.ts'
import { EscalationService } from '../services/escalation/escalation-service.ts'
import { decideRights, standingRights } from '../services/escalation/rights.ts'
import { JobService, type JobAnswer } from '../services/jobs/job-service.ts'
import type { RunningJob } from '../services/jobs/running-jobs.ts'
import { WaitingRules } from '../services/jobs/waiting-rules.ts'
import type { InputArguments } from '../services/validation/arguments.ts'
import { ValidationService } from '../services/validation/validation-service.ts'
import { JOB_INPUT_TOOL, type JobInputValue } from '../shared/job-input.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import { abortError } from '../shell/execution.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import { joinLines, noteLines } from '../shell/output/text.ts'
import { CallHistory } from './call-history.ts'
import { objectOf } from './result.ts'

/** How long input with no `wait_for` waits for an answer. Much input gets none. */
const ANSWER_WAIT_MS = 2000
const CTRL_C = '\u0003'
const UNSURE_CTRL_C =
  'Ctrl+C was sent as SIGINT, which a Windows program may miss or be ended by; job_kill ends the job'
const NO_NEWLINE = 'the text did not end in a newline, so the program may be waiting for the rest of the line'

const field = (type: string, description?: string): Record<string, unknown> => ({
  type,
  ...(description && { description }),
})

const SHAPE: Omit<ToolDefinition<JobInputValue>, 'execute'> = {
  name: JOB_INPUT_TOOL,
  description: "Type into an `interactive` job, or wait for any shell job's new output in place of polling.",
  parameters: {
    type: 'object',
    properties: {
      job_id: field('string'),
      text: field('string', 'End a line with a newline. U+0003 is Ctrl+C.'),
      eof: field('boolean'),
      wait_for: field('string', 'A regex. Without it, returns when output pauses.'),
      timeout_ms: field('number'),
    },
    required: ['job_id'],
  },
  output: {
    schema: objectOf(
      {
        text: field('string'),
        job: objectOf(
          { id: field('string'), label: field('string'), status: field('string') },
          { detail: field('string'), exitCode: field('integer') },
        ),
      },
      {
        typed: field('string'),
        eof: field('boolean'),
        matched: field('boolean'),
        mode: field('string'),
        notes: { type: 'array', items: field('string') },
      },
    ),
    render: (_args, value) => [{ type: 'text', text: render(value) }],
    presentationMeta: (_args, value) => value,
  },
  presentCall,
}

@perAgent
export class JobInputTool {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ValidationService) private readonly validation: ValidationService,
    @inject(EscalationService) private readonly escalation: EscalationService,
    @inject(JobService) private readonly jobs: JobService,
    @inject(WaitingRules) private readonly rules: WaitingRules,
    @inject(CallHistory) private readonly history: CallHistory,
  ) {}

  definition(): ToolDefinition<JobInputValue> {
    return { ...SHAPE, execute: async (args, call) => this.run(this.validation.checkInput(args), call) }
  }

  private async run(args: InputArguments, call: ToolCall): Promise<JobInputValue> {
    const { host, agent, jobs } = this
    const { jobId, text, eof, waitFor } = args
    const job = jobs.running(agent, jobId)
    if (!job) return this.readEnded(args, call)
    const hasInput = text !== '' || eof
    const { timeoutMs } = callLimits(host, args.timeoutMs ?? (hasInput && !waitFor ? ANSWER_WAIT_MS : undefined))

    const mode = hasInput ? await this.type(job, args, call) : undefined
    const limits = { timeoutMs, capMs: this.rules.longestWaitMs, waitFor }
    const answer = await jobs.waitForJob({ agent, call }, job, args, limits)
    this.history.noteWait(call, answer)
    // Before the read, so that a cancel leaves the output for the next one.
    if (call.signal.aborted) throw abortError()

    if (jobs.running(agent, jobId)) {
      job.execution.output.release()
      job.listed.flush()
    }
    job.listed.noteRead()
    const read = await readJob(agent, jobId, call)
    if (text && !eof && !text.endsWith('\n') && !text.endsWith(CTRL_C) && read.text === '')
      answer.notes.push(NO_NEWLINE)
    if (text.includes(CTRL_C) && kindOf(job.execution.plan.shell).windows) answer.notes.push(UNSURE_CTRL_C)
    return {
      ...valueOf(jobId, job.label, read, answer),
      ...(text && { typed: text }),
      ...(eof && { eof }),
      ...(mode && { mode }),
    }
  }

  /** A job may end just before the call that waits for it. */
  private async readEnded({ jobId, text, eof, waitFor }: InputArguments, call: ToolCall): Promise<JobInputValue> {
    const job = jobsOf(this.host, this.agent).find(({ id }) => id === jobId)
    if (!job) throw new Error(`unknown job ${jobId}: this agent has no such job; job_list shows those that it has`)
    if (isActive(job)) throw new Error(`job ${jobId} was not started by this shell tool; use job_output for it`)
    if (text !== '' || eof) throw new Error(`job ${jobId} has ended ${statusLine(job)}; job_output has its last output`)
    const read = await readJob(this.agent, jobId, call)
    const answer = waitFor ? await this.jobs.search(waitFor, read.text) : { notes: [] }
    this.history.noteWait(call, answer)
    return valueOf(jobId, job.label ?? '', read, answer)
  }

  /** Returns the job's sandbox mode. */
  private async type({ execution, label, done }: RunningJob, args: InputArguments, call: ToolCall): Promise<string> {
    const { agent, escalation } = this
    const waiting = new AbortController()
    try {
      const pieces = args.text.split(CTRL_C)
      if (!execution.plan.request.keepsInput && (args.eof || pieces.some(Boolean)))
        throw new Error('it takes no input, since it was not started with interactive: true')
      call.signal.throwIfAborted()
      const process = await Promise.race([
        execution.begun,
        done.then(() => {}),
        once(call.signal, 'abort', waiting).then(() => {}),
      ])
      call.signal.throwIfAborted()
      if (!process) throw new Error('it ended before its command began')

      const typing = { ...args, label, policy: process.sandbox.policy }
      const request = {
        agent,
        call,
        shell: execution.plan.shell,
        escalation: undefined,
        offersEscalation: false,
        typing,
      }
      const rights = await decideRights(escalation, request, standingRights(escalation, agent))
      call.signal.throwIfAborted()
      if (process.hasExited) throw new Error('it has ended; job_output has its last output')
      for (const [index, piece] of pieces.entries()) {
        if (index > 0) await process.pressCtrlC(rights)
        const closesInput = args.eof && index === pieces.length - 1
        if (piece || closesInput) process.type(rights, piece, closesInput)
      }
      return rights.policy?.mode ?? FULL_ACCESS
    } catch (error) {
      if (call.signal.aborted) throw abortError()
      throw new Error(`nothing was typed into job ${args.jobId}: ${messageOf(error)}`, { cause: error })
    } finally {
      waiting.abort()
    }
  }
}

function valueOf(
  id: string,
  label: string,
  { text, job: { status, detail } }: JobOutput,
  { notes, matched }: JobAnswer,
): JobInputValue {
  const exitCode = /^exit code: (\d+)$/.exec(detail ?? '')?.[1]
  return {
    text,
    job: { id, label, status, ...(detail && { detail }), ...(exitCode && { exitCode: Number(exitCode) }) },
    ...(matched !== undefined && { matched }),
    ...(notes.length > 0 && { notes }),
  }
}

/** As `job_output` reads. */
function render({ text, job, notes }: JobInputValue): string {
  return joinLines(text || '(no new output)', ...noteLines(notes), statusLine(job))
}

function statusLine({ status, detail }: { status: string; detail?: string }): string {
  return `[status: ${detail ? `${status}, ${detail}` : status}]`
}

/** DSH 0.1's own card. The arguments are unchecked. */
function presentCall(args: unknown): object | undefined {
  if (!isRecord(args)) return undefined
  const input = [args.text && JSON.stringify(args.text), args.eof === true && 'end of input'].filter(Boolean)
  const title = input.length > 0 ? `Type into job ${args.job_id}: ${input.join(' + ')}` : `Wait for job ${args.job_id}`
  return { card: 'generic', title, kind: input.length > 0 ? 'execute' : 'read', rawInput: args }
}
