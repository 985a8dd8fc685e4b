import Schema from '@deepseek-ai/schemastery'
import { inject, perAgent } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { optional, TEXT, type Topic } from '../base/record-store.ts'
import { HostAgent } from '../host/agent.ts'
import { Trust } from '../services/validation/trust.ts'
import { isWider, SANDBOX_MODES, WORKSPACE_WRITE } from '../shared/modes.ts'
import type { DirectoryMemory, LastDirectory } from '../shell/directory-memory.ts'
import { Conversation } from './conversation.ts'

const LAST_DIRECTORY: Topic<{ last?: LastDirectory }> = {
  folder: 'directories',
  version: 1,
  schema: Schema.object({
    last: optional(Schema.object({ path: TEXT, base: TEXT, mode: Schema.union(SANDBOX_MODES) })),
  }),
}

/** Keeps a persistent shell's directory with the conversation. The record is read at first need. */
@perAgent
export class StoredDirectory implements DirectoryMemory {
  private known: { last?: LastDirectory } | undefined

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(Conversation) private readonly conversation: Conversation,
    @inject(Trust) private readonly trust: Trust,
  ) {}

  read(): LastDirectory | undefined {
    return (this.known ??= { last: this.recall() }).last
  }

  write(last: LastDirectory | undefined): void {
    this.known = { last }
    // A later release may have written it.
    if (this.conversation.recall(LAST_DIRECTORY).state !== 'unreadable')
      this.conversation.save(LAST_DIRECTORY, this.known)
  }

  private recall(): LastDirectory | undefined {
    const own = this.conversation.recall(LAST_DIRECTORY)
    // A fork's source may have moved on since the point of the fork.
    const isInherited = own.state === 'absent' && !this.agent.isSubagent
    const recalled = isInherited ? this.conversation.inherit(LAST_DIRECTORY) : own
    if (recalled.state === 'unreadable') return { path: '', base: '', isUncertain: true }
    const last = recalled.state === 'found' ? recalled.value.last : undefined
    if (!last || isInherited) return last && { ...last, isUncertain: true }
    // Where the workspace holds our records, a confined command could have written this one.
    const isExposed = this.trust.exposedFolderOf([this.machine.stateFolder]) !== undefined
    return isExposed && (!last.mode || isWider(last.mode, WORKSPACE_WRITE)) ? { ...last, mode: WORKSPACE_WRITE } : last
  }
}
