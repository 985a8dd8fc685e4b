import { DiagnosticLog } from '../base/diagnostic-log.ts'
import { inject, perAgent } from '../base/injection.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { jobRefusal } from '../host/jobs.ts'
import { callLimits } from '../host/limits.ts'
import { variablesFor } from '../host/shell.ts'
import type { ToolCall } from '../host/types.ts'
import { EscalationService } from '../services/escalation/escalation-service.ts'
import { ProcessGate } from '../services/escalation/process-gate.ts'
import { decideRights, standingRights } from '../services/escalation/rights.ts'
import { WaitingRules } from '../services/jobs/waiting-rules.ts'
import type { CommandArguments } from '../services/validation/arguments.ts'
import { Trust } from '../services/validation/trust.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import { SHELL_LABELS, type Shell } from '../shared/shell.ts'
import { AgentShells } from '../shell/agent-shells.ts'
import type { CallPlan } from '../shell/plan.ts'
import { shellFor, type ToolSetup } from '../shell/tool-setup.ts'
import { CallFolders } from './call-folders.ts'
import { CommandFitter } from './command-fitter.ts'

/** What the minimal preset's own tool allows. It has no `timeoutMs`. */
const MINIMAL_TIMEOUT_MS = 300_000
const OWN_SHELL = "this ran in a shell of its own, without the persistent shell's variables"
const NAMES_TEMP_FOLDER = /\/tmp\b|\$\{?TMPDIR\b/

export interface CallRequest {
  call: ToolCall
  args: CommandArguments
  /** Whether the tool that was called has `sandbox_permissions`. */
  offersEscalation: boolean
}

/** Resolves a call into its plan. Whatever can be refused is refused before the user is asked for anything. */
@perAgent
export class Planner {
  /** The shell of the last command that named the temp folder. */
  private lastToNameTemp: string | undefined

  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(EscalationService) private readonly escalation: EscalationService,
    @inject(ProcessGate) private readonly gate: ProcessGate,
    @inject(Trust) private readonly trust: Trust,
    @inject(AgentShells) private readonly shells: AgentShells,
    @inject(CommandFitter) private readonly fitter: CommandFitter,
    @inject(CallFolders) private readonly folders: CallFolders,
    @inject(WaitingRules) private readonly rules: WaitingRules,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  async plan(setup: ToolSetup, { call, args, offersEscalation }: CallRequest): Promise<CallPlan> {
    const { host, agent } = this
    const { command, escalation, inBackground, waitFor } = args
    const noJob = waitFor && jobRefusal(host, agent)
    if (noJob) throw new Error(`wait_for needs a background job, so nothing was run: ${noJob}`)

    // The shell, the text and the folder all follow the rights that the call will have.
    const standing = standingRights(this.escalation, agent)
    const asked = { agent, call, shell: setup.shell, escalation, offersEscalation }
    const { policy, isEscalated } = this.escalation.foresee({ ...asked, standing: standing.policy })
    const shell = this.usable(shellFor(setup, policy?.mode))
    const isPersistent = setup.persistent && !isEscalated && !inBackground
    const workspaces = [agent.workspace ?? [], policy?.workspaceRoot ?? []].flat()
    const other = offersEscalation && shell !== setup.unconfinedShell ? setup.unconfinedShell : undefined
    const offer = (): string | undefined => (other && this.escalation.canEscalate(agent) ? offerOf(other) : undefined)
    const fitted = await this.fitter.fit(command, shell, { isFresh: !isPersistent, workspaces, offer })
    const { folder, turn, notes } = await this.folders.find(setup, args.workdir, { policy, isEscalated }, call.signal)
    const { timeoutMs, ...outputLimits } = callLimits(host, args.timeoutMs, policy)

    const subject = { command, directory: folder.onHost }
    const rights = await decideRights(this.escalation, { ...asked, shell, subject }, standing)
    this.trust.notePolicy(rights.policy)
    if (rights.isEscalated) this.log.record('escalation', { agent: agent.id, mode: rights.policy?.mode })

    return {
      command,
      shell,
      rights,
      loadProfile: setup.loadProfile,
      folder,
      persistent: isPersistent && !rights.isEscalated ? turn : undefined,
      request: {
        ...fitted,
        directory: folder.inShell,
        variables: variablesFor(host, call),
        keepsInput: args.isInteractive,
      },
      outputLimits,
      inBackground: inBackground && !waitFor,
      waiting: {
        timeoutMs: setup.isMinimal ? MINIMAL_TIMEOUT_MS : timeoutMs,
        capMs: this.rules.longestWaitMs,
        waitFor,
        // `wait_for` asks for a job.
        killsAtTimeout: !setup.hasJobs || (setup.killsAtTimeout && !waitFor),
        staysInForeground: !setup.hasJobs,
      },
      notes: [
        ...notes,
        ...(setup.persistent && rights.isEscalated ? [OWN_SHELL] : []),
        ...this.tempFolderNotes(shell, command),
        ...fitted.notes,
      ],
    }
  }

  private usable(shell: Shell): Shell {
    const missing = this.gate.recheck(shell)
    if (!missing) return shell
    this.shells.failed.emit(shell, missing.en)
    throw new Error(`${missing.en} Nothing was run; DSH's own shell tool is available again.`)
  }

  private tempFolderNotes(shell: Shell, command: string): string[] {
    if (!NAMES_TEMP_FOLDER.test(command)) return []
    const [earlier = SHELL_LABELS[shell.kind], label] = [this.lastToNameTemp, SHELL_LABELS[shell.kind]]
    this.lastToNameTemp = label
    if (earlier === label) return []
    return [
      `this ran in ${label}, whose /tmp is another folder than that of the earlier calls in ${earlier}; share files through the workspace`,
    ]
  }
}

function offerOf({ kind }: Shell): string {
  return `Or run it as it is with sandbox_permissions "${FULL_ACCESS}" and a justification: if the user approves, it runs in ${SHELL_LABELS[kind]}.`
}
