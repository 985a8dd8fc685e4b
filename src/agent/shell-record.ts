import type { Scope } from '../base/injection.ts'
import { RecordStore, type Topic } from '../base/record-store.ts'
import { isRecord } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { policyOf } from '../host/permissions.ts'
import { SettingsService } from '../settings/settings-service.ts'
import type { Reason } from '../shared/reason.ts'
import { PERSISTENCE_CHOICES, type Persistence } from '../shared/settings.ts'
import { SHELL_KIND_NAMES, type Shell, type ShellCheck } from '../shared/shell.ts'
import { Conversation } from './conversation.ts'
import { olderConversation, unreadableRecord, unsavedRecord } from './reasons.ts'
import { chooseShell } from './shell-choice.ts'
import { pickedDialect } from './shell-pick.ts'

/** What was chosen when the conversation began. Its subagents get the same. */
interface ShellChoice {
  /** The shell, or why DSH's own tool stayed. */
  choice: ShellCheck
  persistent: Persistence
  loadProfile: boolean
  runShellTool: boolean
}

/** What the conversation has seen. None of these ever goes back to false. */
export interface ShellHistory {
  toolOffered: boolean
  hostToolShown: boolean
  userWasTold: boolean
}

export type ShellRecord = ShellChoice & ShellHistory

const NO_HISTORY: ShellHistory = { toolOffered: false, hostToolShown: false, userWasTold: false }

export const SHELL_RECORD: Topic<ShellRecord> = {
  folder: 'shells',
  version: 1,
  parse(stored) {
    const { loadProfile, runShellTool, toolOffered, hostToolShown, userWasTold } = stored
    const flags = { loadProfile, runShellTool, toolOffered, hostToolShown, userWasTold }
    const choice = parseChoice(stored.choice)
    const persistent = PERSISTENCE_CHOICES.find((name) => name === stored.persistent)
    return choice && persistent && allOfType(flags, 'boolean') ? { choice, persistent, ...flags } : undefined
  },
}

/** A conversation keeps its shell, so only one with no past reads the settings. */
export function loadShellRecord(scope: Scope): ShellRecord {
  const [agent, conversation] = [scope.get(HostAgent), scope.get(Conversation)]
  const own = conversation.recall(SHELL_RECORD)
  const recalled = own.state === 'absent' ? conversation.inherit(SHELL_RECORD) : own
  if (recalled.state === 'unreadable') return withoutShell(unreadableRecord)
  if (recalled.state === 'found')
    return own.state === 'absent' && !conversation.started ? { ...recalled.value, ...NO_HISTORY } : recalled.value
  if (conversation.started || agent.parentHasHistory) {
    const problem = scope.get(RecordStore).writeProblem(SHELL_RECORD)
    return withoutShell(problem ? unsavedRecord(problem) : olderConversation)
  }

  const { current, shellProblem } = scope.get(SettingsService)
  const { persistent, loadProfile } = current
  const picked = pickedDialect(scope)
  const choice = chooseShell(scope, agent.workspace, picked, policyOf(scope.get(Host), agent)?.mode)
  // Where a named shell is missing, `run_shell` must not quietly use DSH's.
  const mayUseHostShell = ['auto', 'host', 'pwsh'].includes(picked ?? current.dialect) && !shellProblem
  return {
    choice,
    persistent,
    loadProfile,
    runShellTool: current.runShellTool && (choice.ok || mayUseHostShell),
    ...NO_HISTORY,
  }
}

export function withoutShell(reason: Reason): ShellRecord {
  return { choice: { ok: false, reason }, persistent: 'auto', loadProfile: false, runShellTool: false, ...NO_HISTORY }
}

/** A record that cannot be read is left as it is: a later release may have written it. */
export function isWorthSaving({ choice }: ShellRecord): boolean {
  return choice.ok || choice.reason !== unreadableRecord
}

function parseChoice(stored: unknown): ShellCheck | undefined {
  if (!isRecord(stored)) return undefined
  const shell = stored.ok === true && parseShell(stored.shell)
  const reason = stored.ok === false && parseReason(stored.reason)
  return shell ? { ok: true, shell } : reason ? { ok: false, reason } : undefined
}

function parseShell(stored: unknown): Shell | undefined {
  if (!isRecord(stored)) return undefined
  const kind = SHELL_KIND_NAMES.find((name) => name === stored.kind)
  const { path, root, distribution = '' } = stored
  const texts = { path, root, distribution }
  if (!kind || !allOfType(texts, 'string')) return undefined
  return { kind, path: texts.path, root: texts.root, ...(texts.distribution && { distribution: texts.distribution }) }
}

function parseReason(stored: unknown): Reason | undefined {
  const texts = isRecord(stored) && { code: stored.code, en: stored.en, zh: stored.zh }
  return texts && allOfType(texts, 'string') ? texts : undefined
}

function allOfType<Key extends string, Type extends 'string' | 'boolean'>(
  fields: Record<Key, unknown>,
  type: Type,
): fields is Record<Key, { string: string; boolean: boolean }[Type]> {
  return Object.values(fields).every((value) => typeof value === type)
}
