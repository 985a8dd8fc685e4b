import Schema from '@deepseek-ai/schemastery'
import type { Clock } from '../base/clock.ts'
import type { Disposer, DisposerStack } from '../base/disposers.ts'
import { inject, perAgent, type Feature } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { RecordStore, TEXT, type Topic } from '../base/record-store.ts'
import { Tokens } from '../base/tokens.ts'
import { isRecord } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { hostShellName } from '../host/shell.ts'
import type { SessionEvent, ToolCall, ToolResult } from '../host/types.ts'
import type { WaitEnd } from '../services/jobs/job-service.ts'
import type { WaitReason } from '../services/jobs/wait.ts'
import { readFacts, type CallFacts, type WaitEnding } from '../shared/call-facts.ts'
import { JOB_INPUT_TOOL } from '../shared/job-input.ts'
import type { LiveCall } from '../shared/live.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import type { Execution } from '../shell/execution.ts'
import { commandsOf, FollowedCommand, type FollowedCommands } from './followed-command.ts'
import type { CommandValue } from './result.ts'

const MAX_SAVED = 1000
/** A turn's end saves the rest. */
const MAX_UNSAVED = 100
/** Under Full access every command is outside the sandbox, and a quick one must not pay for a write. */
const SAVE_RUNNING_AFTER_MS = 500

const WAIT_ENDINGS: Record<WaitReason, WaitEnding | undefined> = {
  cancelled: 'cancelled',
  timeout: 'timeout',
  cap: 'timeout',
  steered: 'steered',
  searched: 'given-up',
  paused: undefined,
}

/** The facts that DSH's log has no place for, or may never get. They hold no command and no output. */
const CALL_RECORD: Topic<{ calls: [callId: string, CallFacts][] }> = {
  folder: 'calls',
  version: 1,
  schema: Schema.object({ calls: Schema.array(Schema.tuple([TEXT, Schema.any()]).required()).required() }),
}

export function savedCalls(store: RecordStore, agentId: string): Map<string, CallFacts> {
  const recalled = store.read(CALL_RECORD, agentId)
  const calls = recalled.state === 'found' ? recalled.value.calls : []
  return new Map(calls.map(([callId, facts]) => [callId, readFacts(facts)]))
}

/** A call of `job_input` shows how its job stands. */
export function withJob(
  call: LiveCall | undefined,
  find: (callId: string) => LiveCall | undefined,
): LiveCall | undefined {
  if (call?.jobCall === undefined) return call
  return { ...find(call.jobCall), wait: undefined, unsandboxed: undefined, ...call }
}

/** What the cards of one agent's calls need to know. */
@perAgent
export class CallHistory implements Feature {
  /** The label of the shell that ran the latest command. */
  lastShell: string | undefined
  private followed: FollowedCommands | undefined
  /** Of calls that have no result yet. */
  private readonly open = new Map<string, CallFacts>()
  /** Nothing stands for a record that DSH's log has made needless. */
  private readonly unsaved = new Map<string, CallFacts | undefined>()
  /** Read when a page first asks. */
  private saved: Map<string, CallFacts> | undefined
  /** By the call's arguments, which is all that DSH tells `presentationMeta` of the call. */
  private readonly reported = new WeakMap<object, CallFacts>()
  /** The call behind each open request for approval. */
  private readonly approvals = new Map<unknown, unknown>()
  /** What to do about the record of a running command, once its call has a result. */
  private readonly onClose = new Map<string, Disposer>()

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(RecordStore) private readonly store: RecordStore,
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(() => this.save())
    steps.push(this.agent.onEvent((event) => this.noteEvent(event)))
    steps.push(this.agent.intercept('tools/execute', (call, next) => this.around(call, next)))
  }

  of(callId: string): LiveCall | undefined {
    const call = withJob(this.find(callId), (jobCall) => this.find(jobCall))
    // A call that has returned shows the output that it got, and a flood then moves one card alone.
    if (call?.jobCall !== undefined && !this.open.has(callId)) delete call.latest
    return [...this.approvals.values()].includes(callId) ? { ...call, isAwaitingApproval: true } : call
  }

  /** Returns whether the call's command, or its job, was running. */
  stop(callId: string): boolean {
    return this.commands.get(this.find(callId)?.jobCall ?? callId)?.stop() ?? false
  }

  follow({ callId }: ToolCall, execution: Execution): Execution {
    const { commands } = this
    const command = new FollowedCommand(execution, this.clock.now(), () => {
      if (command.facts.jobId !== undefined && commands.get(callId) === command) this.saveNow(callId, command.facts)
    })
    commands.add(callId, command)
    this.lastShell = command.facts.shell
    if (command.facts.unsandboxed) this.saveWhileRunning(callId, command, execution.plan.rights.isEscalated)
    return execution
  }

  noteWait({ callId }: ToolCall, { reason, matched }: WaitEnd = {}): void {
    const wait = matched ? 'matched' : reason ? WAIT_ENDINGS[reason] : matched === false ? 'ended' : undefined
    if (wait) Object.assign(this.open.get(callId) ?? {}, { wait })
  }

  /** The call has its value, and `mode` is what the command got. */
  report(call: ToolCall, value: CommandValue, mode: string | undefined): void {
    const command = this.commands.get(call.callId)
    const { shell } = command?.facts ?? {}
    const { wait } = this.open.get(call.callId) ?? {}
    const where = { cwd: value.cwd, ...(shell && { shell }), unsandboxed: (mode ?? FULL_ACCESS) === FULL_ACCESS }
    // A command that was killed at its timeout did not go on.
    const waited =
      wait && (value.kind !== 'foreground' || (isRecord(call.arguments) && call.arguments.wait_for)) ? { wait } : {}
    this.reported.set(Object(call.arguments), { ...where, ...endingOf(value), ...waited })
    if (value.kind !== 'foreground') command?.becomeJob({ jobId: value.jobId, ...waited })
  }

  metaOf(args: unknown): CallFacts | undefined {
    return this.reported.get(Object(args))
  }

  private find(callId: string): LiveCall | undefined {
    const command = this.commands.get(callId)
    if (command) return command.now()
    if (this.open.has(callId)) return this.open.get(callId)
    const { id, parentId } = this.agent
    this.saved ??= new Map([parentId ?? [], id].flat().flatMap((agentId) => [...savedCalls(this.store, agentId)]))
    return this.unsaved.has(callId) ? this.unsaved.get(callId) : this.saved.get(callId)
  }

  private get commands(): FollowedCommands {
    return (this.followed ??= commandsOf(this.agent))
  }

  private async around(call: ToolCall, next: () => Promise<ToolResult>): Promise<ToolResult> {
    const { callId } = call
    // Some providers use a call's id again.
    this.commands.delete(callId)
    const jobId = call.name === JOB_INPUT_TOOL && isRecord(call.arguments) ? call.arguments.job_id : undefined
    const jobCall = typeof jobId === 'string' ? this.commands.callOfJob(jobId) : undefined
    const facts: CallFacts = jobCall === undefined ? {} : { jobCall }
    this.open.set(callId, facts)
    try {
      return this.close(call, await next(), facts)
    } finally {
      this.open.delete(callId)
    }
  }

  /** An error has no value, so its metadata is added here. */
  private close(call: ToolCall, result: ToolResult, facts: CallFacts): ToolResult {
    const { callId, name, parent } = call
    this.onClose.get(callId)?.()
    this.onClose.delete(callId)
    const value = isRecord(result.value) ? result.value : {}
    if (name === JOB_INPUT_TOOL)
      this.keep(callId, { ...facts, ...(value.mode === FULL_ACCESS && { unsandboxed: true }) })

    const command = this.commands.get(callId)
    const ours = this.metaOf(call.arguments) ?? command?.facts
    if (!ours) {
      const ranUnsandboxed = isRecord(value.sandbox) && value.sandbox.mode === FULL_ACCESS
      if (name === hostShellName(this.machine) && ranUnsandboxed) this.keep(callId, { unsandboxed: true })
      return result
    }
    const isJob = command?.facts.jobId !== undefined
    if (isJob) this.saveNow(callId, command.facts)
    else if (parent !== undefined) this.keep(callId, ours)
    // Inside a program, only memory can hold what a cancelled command had printed.
    if (!isJob && !(result.isError && parent !== undefined)) this.commands.delete(callId)
    return result.isError ? { ...result, meta: { ...ours, ...(command && { latest: command.now().latest }) } } : result
  }

  /** If DSH dies, its log gets no result, and the card must still say that the command was outside the sandbox. */
  private saveWhileRunning(callId: string, command: FollowedCommand, isApproved: boolean): void {
    const save = (): void => {
      this.saveNow(callId, command.facts)
      this.onClose.set(callId, () => this.keep(callId, undefined))
    }
    if (isApproved) save()
    else this.onClose.set(callId, this.clock.after(SAVE_RUNNING_AFTER_MS, save))
  }

  private noteEvent({ type, data }: SessionEvent): void {
    if (type === 'approval/asked' && isRecord(data)) this.approvals.set(data.id, data.callId)
    else if (type === 'approval/decided' && isRecord(data)) this.approvals.delete(data.id)
    else if (type === 'turn/end') this.save()
  }

  private keep(callId: string, facts: CallFacts | undefined): void {
    if (this.unsaved.set(callId, facts).size >= MAX_UNSAVED) this.save()
  }

  private saveNow(callId: string, facts: CallFacts): void {
    this.unsaved.set(callId, facts)
    this.save()
  }

  /** Adds to what is on disk, which the history from before a plugin reload also does for its jobs. */
  private save(): void {
    if (this.unsaved.size === 0) return
    const calls = savedCalls(this.store, this.agent.id)
    for (const [callId, facts] of this.unsaved) {
      if (facts) calls.set(callId, facts)
      else calls.delete(callId)
    }
    this.unsaved.clear()
    this.saved = undefined
    this.store.write(CALL_RECORD, this.agent.id, { calls: [...calls].slice(-MAX_SAVED) })
  }
}

function endingOf(value: CommandValue): CallFacts {
  if (value.kind !== 'foreground') return { jobId: value.jobId }
  const { exitCode, signal, timedOut } = value
  return { exitCode, signal, ...(timedOut && { timedOut }), ...('stopped' in value && { stopped: true }) }
}
