import { Toggle, type DisposerStack } from '../base/disposers.ts'
import { inject, perAgent, type Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { killsAtTimeout } from '../host/job-tools.ts'
import { hostShellName } from '../host/shell.ts'
import { EscalationService } from '../services/escalation/escalation-service.ts'
import { standingRights } from '../services/escalation/rights.ts'
import { JobService } from '../services/jobs/job-service.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import { PromptService } from '../services/prompt/prompt-service.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { AgentShells } from '../shell/agent-shells.ts'
import type { ToolSetup } from '../shell/tool-setup.ts'
import { SandboxProbe } from '../shell/sandbox-probe.ts'
import { StartFailures } from '../shell/start-failures.ts'
import { Trust } from '../services/validation/trust.ts'
import { ValidationService } from '../services/validation/validation-service.ts'
import type { Decision } from '../shared/decision.ts'
import { JOB_INPUT_TOOL } from '../shared/job-input.ts'
import type { Reason } from '../shared/reason.ts'
import { RUN_SHELL_TOOL } from '../shared/run-shell.ts'
import type { Shell } from '../shared/shell.ts'
import { jobInputTool } from '../tools/job-input-tool.ts'
import { runShellTool } from '../tools/run-shell-tool.ts'
import { shellTool } from '../tools/shell-tool.ts'
import { Conversation } from './conversation.ts'
import { Decisions } from './decisions.ts'
import { directoryMemory } from './last-directory.ts'
import { bothKept, launchFailed, noHostShell, rivalTool, unreadableRecord } from './reasons.ts'
import { findBusybox, isInWindowsSandbox } from './sandboxed-shell.ts'
import { placeShell } from './shell-choice.ts'
import { pickedDialect } from './shell-pick.ts'
import {
  isWorthSaving,
  loadShellRecord,
  SHELL_RECORD,
  withoutShell,
  type ShellHistory,
  type ShellRecord,
} from './shell-record.ts'

/** Puts our shell tool in the place of the host's, or beside it, for one agent. */
@perAgent
export class ShellSwap {
  record: ShellRecord = withoutShell(unreadableRecord)
  /** The agent's own shell tool, as it was before we touched it. */
  private hostTool: { name: string; parameters: string[]; killsAtTimeout: boolean } | undefined
  /** Names that we might want, and that another plugin has. */
  private taken: string[] = []
  /** A conversation that is under way is not changed by a failure that it never met. */
  private heedsFailures = true
  private readonly ourTool = new Toggle()
  private readonly runShell = new Toggle()
  private readonly hiding = new Toggle()

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(Conversation) private readonly conversation: Conversation,
    @inject(AgentShells) private readonly shells: AgentShells,
    @inject(StartFailures) private readonly failures: StartFailures,
    @inject(SandboxProbe) private readonly probe: SandboxProbe,
    @inject(Trust) private readonly trust: Trust,
    @inject(Decisions) private readonly decisions: Decisions,
    @inject(ValidationService) private readonly validation: ValidationService,
    @inject(EscalationService) private readonly escalation: EscalationService,
    @inject(JobService) private readonly jobs: JobService,
    @inject(PromptService) private readonly prompt: PromptService,
  ) {}

  attach(scope: Scope): void {
    const name = hostShellName(this.machine)
    // That hiding a tool succeeds proves nothing: it also succeeds where a filter has hidden it.
    const tool = this.agent.visibleTool(name)
    this.hostTool = tool && {
      name,
      parameters: Object.keys(tool.parameters.properties ?? {}),
      killsAtTimeout: killsAtTimeout(scope.get(Host), tool),
    }
    this.taken = ['bash', 'zsh', RUN_SHELL_TOOL, JOB_INPUT_TOOL].filter(
      (ours) => ours !== name && this.agent.visibleTool(ours),
    )
    this.record = loadShellRecord(scope)
    this.heedsFailures = true
    this.update(scope)
  }

  update(scope: Scope): void {
    const { record } = this
    const decision = this.decide(scope)
    const { shell, placement } = decision
    this.shells.followMode(decision.mode)
    if (shell && (placement !== 'none' || (record.toolOffered && !this.sharesName(shell)))) this.offerTool(scope, shell)
    if (record.runShellTool && (this.shells.offer || !record.choice.ok)) this.offerRunShell(scope)

    // Hiding comes last, so that the agent is never without a shell.
    const keepsBoth = placement === 'replace' && record.hostToolShown && !this.sharesName(shell)
    if (placement === 'replace' && !keepsBoth) this.hideHostTool(scope.steps)
    else this.showHostTool()
    this.post(shell && keepsBoth ? { ...decision, placement: 'beside', reason: bothKept(shell) } : decision)
    if (decision.reason.code === 'sandboxed') this.probeSandbox(shell, false)
  }

  /** The model may now see the host's tool, so a later success must not take it away. */
  giveUp(reason: Reason): void {
    this.post({ placement: 'none', reason })
  }

  retryFailedShell(scope: Scope): void {
    const { choice } = this.record
    if (!this.hostTool || this.failures.isEmpty) return
    if (this.probeSandbox(choice.ok ? choice.shell : undefined, true)) return
    if (choice.ok && this.failures.causeOf(choice.shell) !== undefined)
      void this.shells.retry(choice.shell).catch(() => {})
    // A blank conversation can still get the shell that it was denied for a failure.
    const isAuto = (pickedDialect(scope) ?? scope.get(SettingsService).current.dialect) === 'auto'
    const passedOver =
      this.machine.isWindows && isAuto && !this.conversation.started && findBusybox(scope, this.agent.workspace)
    if (passedOver && passedOver.ok) this.probeSandbox(passedOver.shell, true)
  }

  remember(history: Partial<ShellHistory>): void {
    this.record = { ...this.record, ...history }
    if (isWorthSaving(this.record)) this.conversation.draft(SHELL_RECORD, this.record)
  }

  private decide(scope: Scope): Decision {
    const { agent, hostTool } = this
    const { choice } = this.record
    if (!choice.ok) return { placement: 'none', reason: choice.reason }
    const { toolName } = kindOf(choice.shell)
    if (this.taken.includes(toolName)) return { placement: 'none', reason: rivalTool(toolName) }
    if (!hostTool) return { placement: 'none', reason: noHostShell }
    const check = this.validation.recheck(choice.shell)
    if (!check.ok) return { placement: 'none', reason: check.reason }
    const { shell } = check
    this.trust.noteProgram(shell.path)
    const canEscalate = hostTool.parameters.includes('sandbox_permissions') && this.escalation.canEscalate(agent)
    const mode = this.escalation.standingPolicy(agent)?.mode
    const failure = this.heedsFailures || this.isProbed(shell, mode) ? this.failures.causeOf(shell, mode) : undefined
    this.heedsFailures = failure !== undefined
    return placeShell(scope, shell, { mode, canEscalate, failure, workspace: agent.workspace })
  }

  /** The answer may come after the first turn has begun, which does not wait for it. */
  private isProbed(shell: Shell, mode: string | undefined): boolean {
    return kindOf(shell).canBeConfined && isInWindowsSandbox(this.machine, mode)
  }

  /** Tells whether this is a shell that needs the probe. */
  private probeSandbox(shell: Shell | undefined, again: boolean): boolean {
    if (!shell || !this.machine.isWindows || !kindOf(shell).canBeConfined) return false
    const rights = standingRights(this.escalation, this.agent)
    if (!this.isProbed(shell, rights.policy?.mode)) return false
    this.probe.ask(shell, rights, again)
    return true
  }

  private sharesName(shell: Shell | undefined): boolean {
    return shell !== undefined && kindOf(shell).toolName === this.hostTool?.name
  }

  /** Our tool can do what the host's could, and no more. */
  private offerTool(scope: Scope, shell: Shell): void {
    const { agent, record } = this
    const parameters = this.hostTool?.parameters ?? []
    const isMinimal = !parameters.includes('description')
    const offer: ToolSetup = {
      shell,
      isMinimal,
      persistent: record.persistent === 'auto' ? isMinimal : record.persistent === 'always',
      lastDirectory: directoryMemory(scope),
      loadProfile: record.loadProfile,
      hasJobs: parameters.includes('run_in_background') && this.jobs.isAvailable(agent),
      killsAtTimeout: this.hostTool?.killsAtTimeout ?? false,
      offersEscalation: parameters.includes('sandbox_permissions'),
      onUnavailable: (cause) => this.giveBackHostTool(shell, cause),
    }
    this.ourTool.turnOn(
      scope.steps,
      () => agent.addTool(shellTool(scope, offer)),
      ...(offer.hasJobs && !this.taken.includes(JOB_INPUT_TOOL) ? [() => agent.addTool(jobInputTool(scope))] : []),
      () => this.prompt.addGuidance(agent, offer, () => this.decisions.of(agent.id)?.reason.code),
      () => this.shells.use(offer),
    )
  }

  private offerRunShell(scope: Scope): void {
    if (!this.hostTool || this.taken.includes(RUN_SHELL_TOOL)) return
    this.runShell.turnOn(scope.steps, () => this.agent.addTool(runShellTool(scope, this.shells.offer)))
  }

  private hideHostTool(steps: DisposerStack): void {
    const name = this.hostTool?.name
    if (name === undefined || this.sharesName(this.shells.offer?.shell)) return
    this.hiding.turnOn(
      steps,
      () => this.prompt.blankSection(this.agent, name),
      () => this.agent.hideTool(name),
    )
  }

  /** Where both tools have one name, the model keeps a tool of that name. */
  private showHostTool(): void {
    if (this.sharesName(this.shells.offer?.shell)) this.ourTool.turnOff()
    this.hiding.turnOff()
  }

  private giveBackHostTool(shell: Shell, cause: string): void {
    // A missing file needs no note: every decision looks for it again.
    if (this.validation.recheck(shell).ok) this.failures.noteFailure(shell, cause)
    this.heedsFailures = true
    if (!this.ourTool.isOn) return
    this.showHostTool()
    this.post({ placement: this.ourTool.isOn ? 'beside' : 'none', reason: launchFailed(shell, cause), shell })
  }

  private post(decision: Decision): void {
    const { toolOffered, hostToolShown } = this.record
    this.remember({
      toolOffered: toolOffered || this.ourTool.isOn,
      hostToolShown: hostToolShown || decision.placement !== 'replace',
    })
    this.decisions.post(this.agent.id, decision, this.shells.offer?.persistent)
  }
}
