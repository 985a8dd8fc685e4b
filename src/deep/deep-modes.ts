import type { Disposer } from '../base/disposers.ts'
import { perPlugin } from '../base/injection.ts'
import type { DeepStates } from '../diagnostics/live/live-answers.ts'
import type { LiveValues } from '../shared/live.ts'
import type { DeepMode } from './deep-mode.ts'

/** Each open conversation's deep mode, on or off, for those who have only the conversation's id. */
@perPlugin
export class DeepModes implements DeepStates {
  private readonly modes = new Map<string, DeepMode>()

  add(agentId: string, mode: DeepMode): Disposer {
    this.modes.set(agentId, mode)
    return () => void this.modes.delete(agentId)
  }

  of(agentId: string): DeepMode | undefined {
    return this.modes.get(agentId)
  }

  stateOf(sessionId: string): LiveValues['deep'] | undefined {
    const mode = this.of(sessionId)
    return (
      mode && {
        isOn: mode.isOn,
        disabled: mode.ledger.disabled.map(({ tool, cause }) => ({ tool, ...(cause && { cause }) })),
      }
    )
  }
}
