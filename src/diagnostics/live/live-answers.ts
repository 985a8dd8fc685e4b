import { AgentScopes } from '../../agent/agent-scopes.ts'
import type { Clock } from '../../base/clock.ts'
import { inject, perPlugin, type Named } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { RecordStore } from '../../base/record-store.ts'
import { Tokens } from '../../base/tokens.ts'
import type { CallFacts } from '../../shared/call-facts.ts'
import type { LiveCall, LiveOperations, LiveValues } from '../../shared/live.ts'
import { spillFileExists, spillFolders } from '../../shell/output/spill-file.ts'
import { savedCalls, withJob } from '../../tools/call-history.ts'
import { ConversationShells } from '../status/conversation-shell.ts'
import { watch, type Readers } from './watch.ts'

/** Deep mode lies above this layer, so the root hands in its answer. */
export interface DeepStates {
  /** Nothing for a conversation that DSH has not opened. */
  stateOf(sessionId: string): LiveValues['deep'] | undefined
}

export const DEEP_STATES: Named<DeepStates> = 'deep states'

/** Answers cards, the chip and deep mode's strip. */
@perPlugin
export class LiveAnswers {
  private readonly closing = new AbortController()

  constructor(
    @inject(Tokens.clock) private readonly clock: Clock,
    @inject(Machine) private readonly machine: Machine,
    @inject(RecordStore) private readonly store: RecordStore,
    @inject(AgentScopes) private readonly scopes: AgentScopes,
    @inject(ConversationShells) private readonly conversations: ConversationShells,
    @inject(DEEP_STATES) private readonly deep: DeepStates,
  ) {}

  watch(request: unknown, signal?: AbortSignal): Promise<LiveOperations['live']['response']> {
    const records = new Map<string, Map<string, CallFacts>>()
    /** However many cards ask, a conversation's records are read once. */
    const savedCall = (sessionId: string, callId: string): LiveCall | undefined => {
      const calls = records.get(sessionId) ?? savedCalls(this.store, sessionId)
      records.set(sessionId, calls)
      return withJob(calls.get(callId), (jobCall) => calls.get(jobCall))
    }
    const readers: Readers = {
      shell: ({ sessionId }) => this.conversations.describeToPage(sessionId),
      deep: ({ sessionId }) => this.deep.stateOf(sessionId),
      call: ({ sessionId, id = '' }) => {
        const scope = this.scopes.of(sessionId)
        return scope ? scope.history.of(id) : savedCall(sessionId, id)
      },
      file: ({ id = '' }) => spillFileExists(spillFolders(this.machine.stateFolder), id),
    }
    return watch(
      readers,
      request,
      this.clock,
      signal ? AbortSignal.any([signal, this.closing.signal]) : this.closing.signal,
    )
  }

  stop(sessionId: string, callId: string): LiveOperations['stop']['response'] {
    return { wasRunning: this.scopes.of(sessionId)?.history.stop(callId) ?? false }
  }

  /** Answers every request that waits, so that none holds up DSH's exit. */
  close(): void {
    this.closing.abort()
  }
}
