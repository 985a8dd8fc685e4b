// The parts of DSH that we call, as narrow as they can be. Optional members exist in one generation only.
import type { Readable, Writable } from 'node:stream'
import type { Disposer } from '../base/disposers.ts'

export type JsonSchema = Record<string, unknown>

/** A cordis context, from DSH's fork or from upstream. */
export interface HostContext {
  get(name: string): unknown
  on(event: string, listener: (...args: never[]) => unknown, options?: { prepend?: boolean }): () => unknown
  effect(setUp: () => () => unknown, label?: string): () => unknown
  inject(names: string[], callback: (ctx: HostContext) => void): unknown
  provide(name: string, value: unknown): unknown
  emit(event: string, ...args: unknown[]): void
  fiber?: unknown
  registry?: { values(): Iterable<{ name?: string; fibers: Iterable<{ config?: unknown }> }> }
  logger?: { warn(format: string, ...values: unknown[]): void }
}

export interface SessionEvent {
  type: string
  time: number
  data?: unknown
}

export interface Session {
  id: string
  header: { version: number; cwd?: string; parentSession?: string; origin?: string; isSeeded?: boolean }
  requestHeader(): unknown
  append(type: 'user/message', message: object, placement: { surfaceOp: 'append' }): unknown
  events?: readonly SessionEvent[]
  snapshotEvents?(): readonly SessionEvent[]
}

export interface Agent {
  id: string
  ctx: HostContext
  session: Session
  inbox?: { nextStep: readonly { source: { kind: string } }[] }
}

export interface TextBlock {
  type: 'text'
  text: string
}

export interface ToolCall {
  callId: string
  rootCallId?: string
  name: string
  arguments: unknown
  agent?: Agent
  /** Set inside a PTC program. */
  parent?: unknown
  signal: AbortSignal
}

export interface ToolResult {
  isError: boolean
  value?: unknown
  content?: readonly { type: string; text?: string }[]
  error?: { message: string; info?: { name?: string; code?: string } }
  meta?: unknown
}

export interface ToolSchema {
  name: string
  description: string
  parameters: JsonSchema
}

export interface ToolDefinition<Value = unknown> extends ToolSchema {
  output: {
    schema: JsonSchema
    render(args: unknown, value: Value): TextBlock[]
    presentationMeta?(args: unknown, value: Value): unknown
  }
  execute(args: unknown, call: ToolCall): Promise<Value>
  isConcurrencySafe?(args: unknown): boolean
  presentCall?(args: unknown): object | undefined
  presentResult?(args: unknown, result: ToolResult): object | undefined
}

export interface Tools {
  register(definition: ToolDefinition): Disposer
  restrict(filter: { deny: string[] }): Disposer
  get(name: string, agent?: Agent): ToolDefinition | undefined
  /** Until 0.2.3-alpha.1. */
  schemas?(agent?: Agent): ToolSchema[]
  /** From 0.2.3-alpha.2, where `get` finds only `run_code` for a PTC agent. DSH marks both private. */
  registered?(name: string, agent?: Agent): ToolDefinition | undefined
  visible?(agent?: Agent): ReadonlyMap<string, unknown>
}

export interface SystemPrompt {
  section(section: { name: string; order: number; text: string | (() => string) }): Disposer
  /** Text outside the cached prompt, which DSH sends again whenever it changes. */
  context(context: { name: string; order: number; text: () => string }): Disposer
  getSectionOrder?(name: string): number
}

export interface ProcessExit {
  exitCode: number | null
  signal: string | null
}

export interface ProcessHandle {
  /** DSH 0.1.0 only. */
  pid?: number
  stdin?: Writable
  stdout?: Readable
  stderr?: Readable
  done: Promise<ProcessExit>
  terminate(): void
  waitForExit(signal?: AbortSignal): Promise<boolean>
}

export interface Subprocess {
  spawn(spec: {
    argv: string[]
    cwd: string
    graceMs: number
    env: Record<string, string | undefined>
    stdio: { stdin: 'pipe'; stdout: 'pipe'; stderr: 'pipe' }
  }): ProcessHandle
}

/** Later hosts add fields, so a policy is always passed on whole. */
export interface SandboxPolicy {
  mode: string
  workspaceRoot: string
  /** From DSH 0.2. */
  additionalWritableRoots?: readonly string[]
}

export interface RunnerFailureRule {
  allowedExitCodes?: readonly number[]
  fatalSignatures: readonly string[]
  informationalLines?: readonly string[]
}

export interface Confinement {
  argv: string[]
  enforcement: string
  denialSignatures: readonly string[]
  runnerFailureRules: readonly RunnerFailureRule[]
}

export interface Approval {
  request(request: {
    agent: Agent
    toolName: string
    callId: string
    reason: string
    displayReason: { en: string; zh: string }
    signal: AbortSignal
  }): Promise<string>
  overrideOf?(session: Session): string | undefined
  config?: { policy?: string }
}

export interface OutputStream {
  text: string
  truncated: boolean
  spillPath?: string
}

export interface SandboxReport {
  mode: string
  denied: boolean
  enforcement?: string
  runnerFailed?: boolean
}

export interface HostShellResult extends ProcessExit {
  timedOut: boolean
  aborted: boolean
  timeoutMs: number
  stdout: OutputStream
  stderr: OutputStream
  sandbox?: SandboxReport
}

export interface HostShell {
  /** Defined when the host confines commands. */
  sandboxMode?: string
  /** Windows only. */
  pwshPath?: string
  config?: { maxSpillBytes?: unknown }
  resolve(request: { command: string; timeoutMs?: number } & Record<string, unknown>): {
    timeoutMs: number
    stdoutMaxBytes?: number
  }
  run?(spec: object): Promise<HostShellResult>
  execute?(spec: object): Promise<{ result(): Promise<HostShellResult> }>
}

export interface Jobs {
  start(spec: object): string
  /** `caller` is the agent on 0.1 and its id on 0.2. */
  list(caller: Agent | string): readonly { id: string; label?: string; status: string; detail?: string }[]
  read(id: string, caller: Agent | string): unknown
  wait(id: string, timeoutMs: number, caller: Agent | string, signal: AbortSignal): Promise<unknown>
  remove?(id: string, caller: Agent | string): void
}

export interface LoaderRow {
  options: { name?: string }
  disabled?: boolean
  /** Its `uid` is null once it has been disposed. */
  fiber?: { uid?: number | null; config?: unknown }
}

export interface HostServices {
  agents: { list(): Agent[] }
  agentPresets: { composedPreset?(ctx: HostContext): string | undefined }
  approval: Approval
  jobs: Jobs
  loader: {
    import(specifier: string): Promise<unknown>
    entries(): Iterable<LoaderRow>
  }
  permissionPresets: {
    defaultPreset: string
    resolve(name: string): { sandbox: string; approval: string }
    /** Where `registerAuto` is missing, this takes other arguments. */
    current(session: Session): string
    registerAuto?: unknown
  }
  sandbox: { confine(argv: string[], policy: SandboxPolicy, signal?: AbortSignal): Confinement | Promise<Confinement> }
  sandboxPolicy: { resolve(request: { session?: Session }): SandboxPolicy }
  shell: HostShell
  shellEnv: { collect(call: ToolCall): Record<string, string> }
  subprocess: Subprocess
  systemPrompt: SystemPrompt
  tools: Tools
  workingDirectory: { ensure(agent: Agent, signal?: AbortSignal): Promise<string> }
}

export interface HostEvents {
  'agent/created': [{ agent: Agent }]
  'agent/disposed': [{ agent: Agent }]
  'agent/inbox/inserted': [{ agent: Agent }]
  'agent-preset/selected': [sessionId: string]
  'loader/volatile-update': []
  'session/event': [session: Session, event: SessionEvent]
  'tools/result': [call: ToolCall, result: ToolResult]
}

export type PreDecision = { kind: 'allow' } | { kind: 'deny'; reason: string } | { kind: 'ask' | 'cancel' }

/** The stages of a tool call that a listener can stand in, with what each yields. */
export interface ToolStages {
  'tools/pre-execute': PreDecision
  'tools/execute': ToolResult
}
