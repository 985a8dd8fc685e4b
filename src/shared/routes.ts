// What the settings row and `doctor --url` can ask the running plugin. Every request is a POST of JSON.
import type { BusyboxOffer, InstallRequest } from './busybox.ts'
import type { ChecksRun } from './checks.ts'
import type { AgentDecision, Decision } from './decision.ts'
import type { LiveOperations } from './live.ts'
import { ROW_ID } from './names.ts'
import type { Reason } from './reason.ts'
import type { SettingKey, Settings } from './settings.ts'
import type { Shell, ShellCheck } from './shell.ts'
import type { Language, Terms, Words } from './words.ts'

export interface Status {
  /** Of the machine that DSH runs on, which the browser may not be. */
  platform: string
  version: string
  /** What a new conversation would get. */
  forecast: Decision
  /** Whether that shell has been started under that permission. If it failed, the forecast says so. */
  isTried: boolean
  /** Where the forecast's program comes from. */
  source: Words | null
  /** As the plugin understood them. */
  settings: Settings
  /** The keys that the user gave a good value. */
  chosen: SettingKey[]
  problems: { key: string; reason: Reason }[]
  /** One warning for each hook that matches `pwsh` and not `bash`, and that the swap therefore silences. */
  silencedHooks: Reason[]
  /** Newest first. */
  recent: readonly AgentDecision[]
}

/** Every usable bash, best first, or else what to install. */
export type Discovered = { ok: true; shells: Shell[] } | { ok: false; reason: Reason }

export type TestResult = { ok: true; shell: Shell; version: string; ms: number } | { ok: false; reason: Reason }

export type PathSetting = 'bashPath' | 'busyboxPath'

type Nothing = Record<string, never>

/** No request carries a command. Those that start a shell start only what the saved settings or discovery choose. */
export interface Operations extends LiveOperations {
  /** With `keepHooks`, the hooks are as they were last read. With `tryShell`, the forecast's shell is started once. */
  status: { request: { keepHooks?: boolean; tryShell?: boolean }; response: Status }
  discover: { request: Nothing; response: Discovered }
  check: { request: { path: string; setting?: PathSetting }; response: ShellCheck }
  distributions: { request: Nothing; response: string[] }
  test: { request: Nothing; response: TestResult }
  language: { request: { language: Language; terms?: Terms }; response: Nothing }
  /** Whether a value may be saved. */
  validate: { request: { key: SettingKey; value: unknown }; response: { problem: Reason | null } }
  pick: { request: { sessionId: string; dialect: string }; response: { refusal: Words | null } }
  /** Answers at once. `null` where there is no release to install. */
  busybox: { request: InstallRequest; response: { offer: BusyboxOffer | null } }
  /** The latest run of `doctor` with the self-test. Answers at once. */
  checks: { request: { action?: 'start' | 'cancel' }; response: { run: ChecksRun | null } }
  /** The text of `doctor`'s report. */
  doctor: { request: Nothing; response: { report: string } }
}

export type Operation = keyof Operations
export const OPERATIONS: readonly Operation[] = [
  'status',
  'discover',
  'check',
  'distributions',
  'test',
  'language',
  'validate',
  'pick',
  'live',
  'stop',
  'doctor',
  'busybox',
  'checks',
]

/** The shape of DSH 0.1's RPC results, used on both generations. */
export type Reply<Value = unknown> =
  { ok: true; value: Value } | { ok: false; error: { code: string; message: string; details: object } }

export interface Transport {
  /** Relative, because DSH 0.2 can be served under a prefix. */
  path(operation: Operation): string
  body(operation: Operation, request: object): object
  reply(responseBody: unknown): Reply | undefined
}

export const RPC_CHANNEL = `/${ROW_ID}`

/** DSH 0.2's `connection.fetch`. */
export const FETCH_TRANSPORT: Transport = {
  path: (operation) => `api/${ROW_ID}/${operation}`,
  body: (_operation, request) => request,
  reply: asReply,
}

/** DSH 0.1's `connection.rpc`. */
export const RPC_TRANSPORT: Transport = {
  path: (operation) => `${ROW_ID}/${operation}`,
  body: (method, payload) => ({ type: 'client-request', rpcId: ROW_ID, method, payload }),
  reply: (responseBody) => asReply((responseBody as { result?: unknown } | null | undefined)?.result),
}

/** A host serves one of these, so a caller tries each in turn. */
export const TRANSPORTS: readonly Transport[] = [FETCH_TRANSPORT, RPC_TRANSPORT]

function asReply(body: unknown): Reply | undefined {
  return typeof (body as Partial<Reply> | null | undefined)?.ok === 'boolean' ? (body as Reply) : undefined
}
