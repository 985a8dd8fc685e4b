import type { Disposer } from '../base/disposers.ts'
import { perPlugin } from '../base/injection.ts'
import type { DisabledTools } from '../diagnostics/status/routes.ts'
import type { DisabledTool } from '../shared/deep.ts'
import type { DeepMode } from './deep-mode.ts'

/** Each open conversation's deep mode, on or off, for those who have only the conversation's id. */
@perPlugin
export class DeepModes implements DisabledTools {
  private readonly modes = new Map<string, DeepMode>()

  add(agentId: string, mode: DeepMode): Disposer {
    this.modes.set(agentId, mode)
    return () => void this.modes.delete(agentId)
  }

  of(agentId: string): DeepMode | undefined {
    return this.modes.get(agentId)
  }

  disabledIn(sessionId: string): DisabledTool[] {
    const mode = this.of(sessionId)
    if (!mode) throw new Error('this conversation is not open')
    return mode.ledger.disabled.map(({ tool, cause }) => ({ tool, ...(cause && { cause }) }))
  }
}
