// `job_input`, from its arguments to its value.
import { once } from 'node:events'
import type { Scope } from '../base/injection.ts'
import { isRecord, messageOf } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { isActive, jobsOf, readJob } from '../host/job-tools.ts'
import { callLimits } from '../host/limits.ts'
import type { ToolCall, ToolDefinition } from '../host/types.ts'
import { decideInputRights } from '../services/jobs/input-rights.ts'
import { waitForJob } from '../services/jobs/job-wait.ts'
import { runningJob, type RunningJob } from '../services/jobs/running-jobs.ts'
import { abortError } from '../shell/execution.ts'
import { joinLines, noteLines } from '../shell/output/text.ts'
import { checkInputArguments, type InputArguments } from '../services/validation/input-arguments.ts'
import { JOB_INPUT_TOOL, type JobInputValue } from '../shared/job-input.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import { objectOf } from './result.ts'

/** How long input with no `wait_for` waits for an answer. Much input gets none. */
const ANSWER_WAIT_MS = 2000
const NO_NEWLINE = 'the text did not end in a newline, so the program may be waiting for the rest of the line'

const field = (type: string, description?: string): Record<string, unknown> => ({
  type,
  ...(description && { description }),
})

export function jobInputTool(scope: Scope): ToolDefinition<JobInputValue> {
  return {
    name: JOB_INPUT_TOOL,
    description:
      "Type into a shell job that was started with `interactive`, wait for any shell job's output, or both. Returns the output since the last read. Use it in place of sleeping or polling.",
    parameters: {
      type: 'object',
      properties: {
        job_id: field('string'),
        text: field('string', 'Sent exactly as given: end a line with a newline. Leave it out to only wait.'),
        eof: field('boolean', 'Close stdin after the text.'),
        wait_for: field('string', 'A regex. Return once new output matches. Without it, return once output pauses.'),
        timeout_ms: field('number', 'The longest wait. The job goes on after it.'),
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
    execute: (args, call) => run(scope, checkInputArguments(args), call),
    presentCall,
  }
}

async function run(scope: Scope, args: InputArguments, call: ToolCall): Promise<JobInputValue> {
  const [host, agent] = [scope.get(Host), scope.get(HostAgent)]
  const { jobId, text, eof, waitFor } = args
  const job = runningJob(agent, jobId)
  if (!job) throw new Error(whyNotRunning(host, agent, jobId))
  const hasInput = text !== '' || eof
  const { timeoutMs } = callLimits(host, args.timeoutMs ?? (hasInput && !waitFor ? ANSWER_WAIT_MS : undefined))

  const mode = hasInput ? await type(scope, job, args, call) : undefined
  const { notes, ...match } = await waitForJob(scope, job, args, timeoutMs, call.signal)
  // Before the read, so that a cancel leaves the output for the next one.
  if (call.signal.aborted) throw abortError()

  if (runningJob(agent, jobId)) {
    job.execution.output.release()
    job.listed.flush()
  }
  job.listed.noteRead()
  const read = await readJob(agent, jobId, call)
  const { status, detail } = read.job
  const exitCode = isActive(read.job) ? undefined : (await job.done).exitCode
  if (text && !eof && !text.endsWith('\n') && read.text === '') notes.push(NO_NEWLINE)
  return {
    text: read.text,
    job: {
      id: jobId,
      label: job.label,
      status,
      ...(detail && { detail }),
      ...(exitCode !== undefined && { exitCode }),
    },
    ...(text && { typed: text }),
    ...(eof && { eof }),
    ...match,
    ...(mode && { mode }),
    ...(notes.length > 0 && { notes }),
  }
}

/** Returns the job's sandbox mode. */
async function type(scope: Scope, job: RunningJob, args: InputArguments, call: ToolCall): Promise<string> {
  const waiting = new AbortController()
  try {
    const { input } = job.execution
    if (!input) throw new Error('it takes no input, since it was not started with interactive: true')
    call.signal.throwIfAborted()
    const shell = await Promise.race([
      input,
      job.done.then(() => {}),
      once(call.signal, 'abort', waiting).then(() => {}),
    ])
    call.signal.throwIfAborted()
    if (!shell) throw new Error('it ended before its command began')
    const rights = await decideInputRights(scope, job, shell.sandbox.policy, args, call)
    call.signal.throwIfAborted()
    if (shell.hasExited) throw new Error('it has ended; job_output has its last output')
    shell.type(rights, args.text, args.eof)
    return rights.policy?.mode ?? FULL_ACCESS
  } catch (error) {
    if (call.signal.aborted) throw abortError()
    throw new Error(`nothing was typed into job ${args.jobId}: ${messageOf(error)}`, { cause: error })
  } finally {
    waiting.abort()
  }
}

function whyNotRunning(host: Host, agent: HostAgent, jobId: string): string {
  const job = jobsOf(host, agent).find(({ id }) => id === jobId)
  if (!job) return `unknown job ${jobId}: this agent has no such job; job_list shows those that it has`
  if (isActive(job)) return `job ${jobId} was not started by this shell tool; use job_output for it`
  return `job ${jobId} has ended ${statusLine(job)}; job_output has its last output`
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
