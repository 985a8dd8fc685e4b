import { Conversation } from '../services/conversation/conversation.ts'
import { RecordStore } from '../services/conversation/record-store.ts'
import { DecisionBoard } from '../services/decisions/decision-board.ts'
import { ShellPlanner } from '../services/decisions/shell-planner.ts'
import { AgentScope } from '../services/scope/agent-scope.ts'
import { AgentScopes } from '../services/scope/agent-scopes.ts'
import { ActiveShell } from '../services/shells/active-shell.ts'
import type { Part } from './part.ts'

/** The swap itself, and everything that runs a command. */
export const shellTools: Part = {
  services: [RecordStore, DecisionBoard, ShellPlanner],
  agentServices: [AgentScope, Conversation, ActiveShell],
  features: [AgentScopes],
}
