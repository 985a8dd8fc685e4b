import type { Reason } from '../../shared/reason.ts'
import { PERSISTENCE_CHOICES, type Persistence } from '../../shared/settings.ts'
import { SHELL_KIND_NAMES, type Shell, type ShellCheck } from '../../shared/shell.ts'
import { isRecord } from '../unknown.ts'
import type { Topic } from './record-store.ts'

/** What was chosen when the conversation began. Its subagents get the same. */
export interface ShellChoice {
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

export const NO_HISTORY: ShellHistory = { toolOffered: false, hostToolShown: false, userWasTold: false }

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
