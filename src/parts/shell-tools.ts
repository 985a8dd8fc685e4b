import { Conversation } from '../services/conversation/conversation.ts'
import { RecordStore } from '../services/conversation/record-store.ts'
import { AgentShellPlanner } from '../services/decisions/agent-shell-planner.ts'
import { ConfinementNotice } from '../services/decisions/confinement-notice.ts'
import { ConversationShell } from '../services/decisions/conversation-shell.ts'
import { DecisionBoard } from '../services/decisions/decision-board.ts'
import { ShellPlanner } from '../services/decisions/shell-planner.ts'
import { Launches } from '../services/environment/launches.ts'
import { LoginProfile } from '../services/environment/login-profile.ts'
import { EscalationService } from '../services/escalation/escalation-service.ts'
import { JobService } from '../services/jobs/job-service.ts'
import { OutputService } from '../services/output/output-service.ts'
import { PersistentShell } from '../services/persistent/persistent-shell.ts'
import { PromptService } from '../services/prompt/prompt-service.ts'
import { CallPlanner } from '../services/run/call-planner.ts'
import { CommandRunner } from '../services/run/command-runner.ts'
import { FreshShells } from '../services/run/fresh-shells.ts'
import { PrestartPool } from '../services/run/prestart-pool.ts'
import { Prestarter } from '../services/run/prestarter.ts'
import { ShellLauncher } from '../services/run/shell-launcher.ts'
import { ShellPresence } from '../services/run/shell-presence.ts'
import { StandingShells } from '../services/run/standing-shells.ts'
import { WorkingDirectory } from '../services/run/working-directory.ts'
import { AgentScope } from '../services/scope/agent-scope.ts'
import { AgentScopes } from '../services/scope/agent-scopes.ts'
import { Leftovers } from '../services/scope/leftovers.ts'
import { ActiveShell } from '../services/shells/active-shell.ts'
import { Tokens } from '../services/tokens.ts'
import { CommandCalls } from '../tools/command-calls.ts'
import { HostShellCalls } from '../tools/host-shell-calls.ts'
import { RunShellTool } from '../tools/run-shell-tool.ts'
import { ShellSwap } from '../tools/shell-swap.ts'
import { ShellTool } from '../tools/shell-tool.ts'
import type { Part } from './part.ts'

/** The swap itself, and everything that runs a command. */
export const shellTools: Part = {
  services: [
    [Tokens.escalation, EscalationService],
    [Tokens.jobs, JobService],
    [Tokens.prompt, PromptService],
    RecordStore,
    DecisionBoard,
    ShellPlanner,
    ShellLauncher,
    FreshShells,
    LoginProfile,
    Launches,
  ],
  features: [PrestartPool, AgentScopes],
  agentServices: [
    AgentScope,
    Conversation,
    ConversationShell,
    AgentShellPlanner,
    ActiveShell,
    Leftovers,
    ShellPresence,
    WorkingDirectory,
    OutputService,
    Prestarter,
    PersistentShell,
    CallPlanner,
    CommandRunner,
    CommandCalls,
    HostShellCalls,
    ShellTool,
    RunShellTool,
  ],
  agentFeatures: [ShellSwap, StandingShells, ConfinementNotice],
}
