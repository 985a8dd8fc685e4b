import Schema from '@deepseek-ai/schemastery'
import type { DisposerStack } from '../base/disposers.ts'
import { inject, perAgent, type Feature } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { RecordStore, TEXT, type Topic } from '../base/record-store.ts'
import { isRecord } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { hostShellName } from '../host/shell.ts'
import type { SessionEvent, ToolCall, ToolResult } from '../host/types.ts'
import type { WaitEnd } from '../services/jobs/job-service.ts'
import { readFacts, type CallFacts } from '../shared/call-facts.ts'
import { FULL_ACCESS, isConfined } from '../shared/modes.ts'
import type { Execution } from '../shell/execution.ts'
import type { CallPlan } from '../shell/plan.ts'
import type { CommandValue } from './result.ts'

const MAX_SAVED = 1000
/** A turn's end saves the rest. */
const MAX_UNSAVED = 100

/** The facts that DSH's log has no place for: of a call inside a program or to DSH's own tool, and a job's end. */
const CALL_RECORD: Topic<{ calls: [callId: string, CallFacts][] }> = {
  folder: 'calls',
  version: 1,
  schema: Schema.object({ calls: Schema.array(Schema.tuple([TEXT, Schema.any()]).required()).required() }),
}

export function savedCalls(store: RecordStore, agentId: string): Map<string, CallFacts> {
  const recalled = store.read(CALL_RECORD, agentId)
  return new Map(
    recalled.state === 'found' ? recalled.value.calls.map(([callId, facts]) => [callId, readFacts(facts)]) : [],
  )
}

/** What the cards of one agent's calls need to know. */
@perAgent
export class CallHistory implements Feature {
  /** Of commands that run, and of calls that have no result yet. */
  private readonly live = new Map<string, CallFacts>()
  private readonly unsaved = new Map<string, CallFacts>()
  /** By the call's arguments, which is all that DSH tells `presentationMeta` of the call. */
  private readonly reported = new WeakMap<object, CallFacts>()
  /** The call behind each open request for approval. */
  private readonly approvals = new Map<unknown, unknown>()

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(RecordStore) private readonly store: RecordStore,
    @inject(Machine) private readonly machine: Machine,
  ) {}

  attach(steps: DisposerStack): void {
    const hostTool = hostShellName(this.machine)
    steps.push(() => this.save())
    steps.push(this.agent.onEvent((event) => this.noteEvent(event)))
    steps.push(this.agent.intercept('tools/execute', async (call, next) => this.close(call, await next(), hostTool)))
  }

  of(callId: string): CallFacts | undefined {
    if ([...this.approvals.values()].includes(callId)) return { activity: 'awaiting-approval' }
    const { id, parentId } = this.agent
    const saved = (agentId?: string): CallFacts | undefined =>
      agentId === undefined ? undefined : savedCalls(this.store, agentId).get(callId)
    return this.live.get(callId) ?? this.unsaved.get(callId) ?? saved(id) ?? saved(parentId)
  }

  follow({ callId }: ToolCall, execution: Execution): Execution {
    // The plan is made anew if the mode changes before the start.
    const where = ({ folder, rights }: CallPlan): CallFacts => ({
      cwd: folder.onHost,
      unsandboxed: !isConfined(rights.policy),
    })
    const facts: CallFacts = { ...where(execution.plan), activity: 'running' }
    const end = (ending: CallFacts): void => {
      delete Object.assign(facts, ending).activity
      if (facts.jobId !== undefined) this.keepJob(callId, facts)
    }
    this.live.set(callId, facts)
    execution.finished.then(
      ({ exitCode, signal }) => end({ ...where(execution.plan), exitCode, signal }),
      () => end({ unsandboxed: false, exitCode: null, signal: null }),
    )
    return execution
  }

  /** The call has its value, and `mode` is what the command got. */
  report(call: ToolCall, value: CommandValue, mode: string | undefined): void {
    const facts: CallFacts = { cwd: value.cwd, unsandboxed: (mode ?? FULL_ACCESS) === FULL_ACCESS, ...endingOf(value) }
    this.reported.set(Object(call.arguments), facts)
    const live = this.live.get(call.callId)
    if (!live || facts.jobId === undefined) return
    live.jobId = facts.jobId
    if (!live.activity) this.keepJob(call.callId, live)
  }

  noteWait(_call: ToolCall, _end: WaitEnd = {}): void {}

  metaOf(args: unknown): CallFacts | undefined {
    return this.reported.get(Object(args))
  }

  /** An error has no value, so its metadata is added here. */
  private close(call: ToolCall, result: ToolResult, hostTool: string): ToolResult {
    const { callId } = call
    const live = this.live.get(callId)
    if (live?.jobId === undefined) this.live.delete(callId)
    const ours = this.metaOf(call.arguments) ?? (live && readFacts(live))
    if (!ours && call.name === hostTool && ranUnsandboxed(result)) this.keep(callId, { unsandboxed: true })
    if (!ours) return result
    if (call.parent !== undefined && ours.jobId === undefined) this.keep(callId, ours)
    return result.isError ? { ...result, meta: ours } : result
  }

  private noteEvent({ type, data }: SessionEvent): void {
    if (type === 'approval/asked' && isRecord(data)) this.approvals.set(data.id, data.callId)
    else if (type === 'approval/decided' && isRecord(data)) this.approvals.delete(data.id)
    else if (type === 'turn/end') this.save()
  }

  /** Adds to what is on disk, which the history from before a plugin reload also does for its jobs. */
  private save(): void {
    if (this.unsaved.size === 0) return
    const calls = [...new Map([...savedCalls(this.store, this.agent.id), ...this.unsaved])].slice(-MAX_SAVED)
    this.unsaved.clear()
    this.store.write(CALL_RECORD, this.agent.id, { calls })
  }

  private keep(callId: string, facts: CallFacts): void {
    if (this.unsaved.set(callId, facts).size >= MAX_UNSAVED) this.save()
  }

  private keepJob(callId: string, facts: CallFacts): void {
    this.live.delete(callId)
    this.keep(callId, facts)
    this.save()
  }
}

function endingOf(value: CommandValue): CallFacts {
  if (value.kind !== 'foreground') return { jobId: value.jobId }
  const { exitCode, signal, timedOut } = value
  return { exitCode, signal, ...(timedOut && { timedOut }), ...('stopped' in value && { stopped: true }) }
}

function ranUnsandboxed({ value }: ToolResult): boolean {
  return isRecord(value) && isRecord(value.sandbox) && value.sandbox.mode === FULL_ACCESS
}
