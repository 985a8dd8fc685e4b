import { Toggle, type DisposerStack } from '../base/disposers.ts'
import { inject, perAgent, type Feature } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { killsAtTimeout } from '../host/job-tools.ts'
import { policyOf } from '../host/permissions.ts'
import { hostShellName } from '../host/shell.ts'
import { EscalationService } from '../services/escalation/escalation-service.ts'
import { JobService } from '../services/jobs/job-service.ts'
import { PromptService } from '../services/prompt/prompt-service.ts'
import { Trust } from '../services/validation/trust.ts'
import { ValidationService } from '../services/validation/validation-service.ts'
import type { Decision } from '../shared/decision.ts'
import { JOB_INPUT_TOOL } from '../shared/job-input.ts'
import type { Reason } from '../shared/reason.ts'
import { RUN_SHELL_TOOL } from '../shared/run-shell.ts'
import type { Shell, ShellCheck } from '../shared/shell.ts'
import { AgentShells } from '../shell/agent-shells.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import { SandboxProbe } from '../shell/sandbox-probe.ts'
import { StartFailures } from '../shell/start-failures.ts'
import { shellFor, type ToolSetup } from '../shell/tool-setup.ts'
import { JobInputTool } from '../tools/job-input-tool.ts'
import { RunShellTool } from '../tools/run-shell-tool.ts'
import { ShellTool } from '../tools/shell-tool.ts'
import { Decisions } from './decisions.ts'
import { bothKept, launchFailed, noHostShell, rivalTool } from './reasons.ts'
import { ShellChooser } from './shell-chooser.ts'
import { ShellMemory } from './shell-record.ts'

type Shells = Pick<ToolSetup, 'shell' | 'unconfinedShell'>

/** Puts our shell tool in the place of the host's, or beside it, for one agent. */
@perAgent
export class ShellSwap implements Feature {
  /** Why the shell that the conversation has used can no longer be had, if that is so. */
  loss: Reason | undefined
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
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(ShellMemory) private readonly memory: ShellMemory,
    @inject(ShellChooser) private readonly chooser: ShellChooser,
    @inject(AgentShells) private readonly shells: AgentShells,
    @inject(StartFailures) private readonly failures: StartFailures,
    @inject(SandboxProbe) private readonly probe: SandboxProbe,
    @inject(Trust) private readonly trust: Trust,
    @inject(Decisions) private readonly decisions: Decisions,
    @inject(ValidationService) private readonly validation: ValidationService,
    @inject(EscalationService) private readonly escalation: EscalationService,
    @inject(JobService) private readonly jobs: JobService,
    @inject(PromptService) private readonly prompt: PromptService,
    @inject(ShellTool) private readonly shellTool: ShellTool,
    @inject(JobInputTool) private readonly jobInputTool: JobInputTool,
    @inject(RunShellTool) private readonly runShellTool: RunShellTool,
  ) {}

  attach(steps: DisposerStack): void {
    const name = hostShellName(this.machine)
    // That hiding a tool succeeds proves nothing: it also succeeds where a filter has hidden it.
    const tool = this.agent.visibleTool(name)
    this.hostTool = tool && {
      name,
      parameters: Object.keys(tool.parameters.properties ?? {}),
      killsAtTimeout: killsAtTimeout(this.host, tool),
    }
    this.taken = ['bash', 'zsh', RUN_SHELL_TOOL, JOB_INPUT_TOOL].filter(
      (ours) => ours !== name && this.agent.visibleTool(ours),
    )
    this.memory.load(policyOf(this.host, this.agent)?.mode)
    this.heedsFailures = true
    steps.push(this.shells.failed.subscribe((shell, cause) => this.giveBackHostTool(steps, shell, cause)))
    this.update(steps)
  }

  update(steps: DisposerStack): void {
    const usable = this.usableShells()
    const decision: Decision = 'code' in usable ? { placement: 'none', reason: usable } : this.place(usable)
    const { record } = this.memory
    const { shell, placement, mode } = decision
    this.shells.followMode(mode)
    if ('shell' in usable && (placement !== 'none' || (record.toolOffered && !this.sharesName(shell))))
      this.offerTool(steps, usable)
    if (record.runShellTool && (this.shells.setup || !record.choice.ok)) this.offerRunShell(steps)
    // Hiding comes last, so that the agent is never without a shell.
    const keepsBoth = placement === 'replace' && record.hostToolShown && !this.sharesName(shell)
    if (placement === 'replace' && !keepsBoth) this.hideHostTool(steps)
    else this.showHostTool()
    this.post(shell && keepsBoth ? { ...decision, placement: 'beside', reason: bothKept(shell) } : decision)
    if (shell && mode && decision.reason.code === 'sandboxed') this.probe.ask(shell, mode, false)
  }

  /** The model may now see the host's tool, so a later success must not take it away. */
  giveUp(reason: Reason): void {
    this.post({ placement: 'none', reason })
  }

  private usableShells(): Shells | Reason {
    const { choice, unconfined, toolOffered } = this.memory.record
    this.loss = undefined
    if (!choice.ok) return choice.reason
    const { toolName } = kindOf(choice.shell)
    if (this.taken.includes(toolName)) return rivalTool(toolName)
    if (!this.hostTool) return noHostShell

    const check = this.recheck(choice.shell)
    const other = unconfined && this.validation.recheck(unconfined)
    const unconfinedShell = other?.ok && this.failures.causeOf(other.shell) === undefined ? other.shell : undefined
    if (check.ok) return { shell: check.shell, unconfinedShell }
    if (unconfinedShell) return { shell: unconfinedShell }
    if (toolOffered) this.loss = check.reason
    return check.reason
  }

  /** The one supported BusyBox for Windows stands in for another, which may be a build that is no longer accepted. */
  private recheck(shell: Shell): ShellCheck {
    const check = this.validation.recheck(shell)
    if (check.ok || !this.machine.isWindows || !kindOf(shell).canBeConfined) return check
    const choice = this.chooser.findBusybox(this.agent.workspace)
    if (choice.ok) this.memory.remember({ choice })
    return choice.ok ? choice : check
  }

  private place(shells: Shells): Decision {
    const { agent, escalation } = this
    for (const { path } of [shells.shell, shells.unconfinedShell ?? []].flat()) this.trust.noteProgram(path)
    const canEscalate =
      this.hostTool?.parameters.includes('sandbox_permissions') === true && escalation.canEscalate(agent)
    const mode = escalation.standingPolicy(agent)?.mode
    const shell = shellFor(shells, mode)
    // The probe's answer may come after the first turn has begun, which does not wait for it.
    const failure =
      this.heedsFailures || this.probe.appliesTo(shell, mode) ? this.failures.causeOf(shell, mode) : undefined
    this.heedsFailures = failure !== undefined
    return this.chooser.place({ ...shells, mode, canEscalate, failure }, agent.workspace)
  }

  private sharesName(shell: Shell | undefined): boolean {
    return shell !== undefined && kindOf(shell).toolName === this.hostTool?.name
  }

  /** Our tool can do what the host's could, and no more. */
  private offerTool(steps: DisposerStack, shells: Shells): void {
    const { agent } = this
    const { persistent, loadProfile } = this.memory.record
    const parameters = this.hostTool?.parameters ?? []
    const isMinimal = !parameters.includes('description')
    const setup: ToolSetup = {
      ...(this.shells.setup ?? {
        isMinimal,
        persistent: persistent === 'auto' ? isMinimal : persistent === 'always',
        loadProfile,
        hasJobs: parameters.includes('run_in_background') && this.jobs.isAvailable(agent),
        killsAtTimeout: this.hostTool?.killsAtTimeout ?? false,
        offersEscalation: parameters.includes('sandbox_permissions'),
      }),
      shell: shells.shell,
      unconfinedShell: shells.unconfinedShell,
    }
    this.ourTool.turnOn(
      steps,
      () => agent.addTool(this.shellTool.definition(setup)),
      ...(setup.hasJobs && !this.taken.includes(JOB_INPUT_TOOL)
        ? [() => agent.addTool(this.jobInputTool.definition())]
        : []),
      () => this.prompt.addGuidance(agent, setup, () => this.decisions.of(agent.id)),
      () => () => this.shells.close(),
    )
    this.shells.setup = setup
  }

  private offerRunShell(steps: DisposerStack): void {
    if (!this.hostTool || this.taken.includes(RUN_SHELL_TOOL)) return
    this.runShell.turnOn(steps, () => this.agent.addTool(this.runShellTool.definition(this.shells.setup)))
  }

  private hideHostTool(steps: DisposerStack): void {
    const name = this.hostTool?.name
    if (name === undefined || this.sharesName(this.shells.setup?.shell)) return
    this.hiding.turnOn(
      steps,
      () => this.prompt.blankSection(this.agent, name),
      () => this.agent.hideTool(name),
    )
  }

  /** Where both tools have one name, the model keeps a tool of that name. */
  private showHostTool(): void {
    if (this.sharesName(this.shells.setup?.shell)) this.ourTool.turnOff()
    this.hiding.turnOff()
  }

  private giveBackHostTool(steps: DisposerStack, shell: Shell, cause: string): void {
    // A missing file needs no note: every decision looks for it again.
    if (this.validation.recheck(shell).ok) this.failures.noteFailure(shell, cause)
    this.heedsFailures = true
    if (!this.ourTool.isOn) return
    this.showHostTool()
    this.post({ placement: this.ourTool.isOn ? 'beside' : 'none', reason: launchFailed(shell, cause), shell })
    // The other shell of a pair may still work.
    if (this.shells.setup?.unconfinedShell) this.update(steps)
  }

  private post(decision: Decision): void {
    const { toolOffered, hostToolShown } = this.memory.record
    this.memory.remember({
      toolOffered: toolOffered || this.ourTool.isOn,
      hostToolShown: hostToolShown || decision.placement !== 'replace',
    })
    this.decisions.post(this.agent.id, decision, this.shells.setup?.persistent)
  }
}
