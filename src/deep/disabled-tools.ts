import { AgentScopes } from '../agent/agent-scopes.ts'
import type { Scope } from '../base/injection.ts'
import type { DisabledTool } from '../shared/deep.ts'
import { ToolLedger } from './tool-ledger.ts'

/** For the strip under the composer. */
export function disabledTools({ get }: Scope, sessionId: string): DisabledTool[] {
  const scope = get(AgentScopes).of(sessionId)
  if (!scope) throw new Error('this conversation is not open')
  return scope.get(ToolLedger).disabled.map(({ tool, cause }) => ({ tool, ...(cause && { cause }) }))
}
