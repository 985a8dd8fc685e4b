import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import type { Topic } from '../base/record-store.ts'
import { isRecord } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import type { DirectoryMemory, LastDirectory } from '../shell/place.ts'
import { Trust } from '../services/validation/trust.ts'
import { isKnownMode, isWider, WORKSPACE_WRITE } from '../shared/modes.ts'
import { Conversation } from './conversation.ts'

const LAST_DIRECTORY: Topic<{ last?: LastDirectory }> = {
  folder: 'directories',
  version: 1,
  parse({ last }) {
    if (last === undefined) return {}
    const { path, base, mode } = isRecord(last) ? last : {}
    if (typeof path !== 'string' || typeof base !== 'string') return undefined
    if (mode === undefined) return { last: { path, base } }
    return typeof mode === 'string' && isKnownMode(mode) ? { last: { path, base, mode } } : undefined
  },
}

/** Keeps a persistent shell's directory with the conversation. The record is read at first need. */
export function directoryMemory(scope: Scope): DirectoryMemory {
  const conversation = scope.get(Conversation)
  let known: { last?: LastDirectory } | undefined
  return {
    read: () => (known ??= { last: recall(scope) }).last,
    write(last) {
      known = { last }
      // A later release may have written it.
      if (conversation.recall(LAST_DIRECTORY).state !== 'unreadable') conversation.save(LAST_DIRECTORY, known)
    },
  }
}

function recall({ get }: Scope): LastDirectory | undefined {
  const conversation = get(Conversation)
  const own = conversation.recall(LAST_DIRECTORY)
  // A fork's source may have moved on since the point of the fork.
  const isInherited = own.state === 'absent' && !get(HostAgent).isSubagent
  const recalled = isInherited ? conversation.inherit(LAST_DIRECTORY) : own
  if (recalled.state === 'unreadable') return { path: '', base: '', isUncertain: true }
  const last = recalled.state === 'found' ? recalled.value.last : undefined
  if (!last || isInherited) return last && { ...last, isUncertain: true }
  // Where the workspace holds our records, a confined command could have written this one.
  const isExposed = get(Trust).exposedFolderOf([get(Machine).stateFolder]) !== undefined
  return isExposed && (!last.mode || isWider(last.mode, WORKSPACE_WRITE)) ? { ...last, mode: WORKSPACE_WRITE } : last
}
