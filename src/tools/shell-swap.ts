import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../host/agent.ts'
import { AgentShellPlanner, type StartingPoint } from '../services/decisions/agent-shell-planner.ts'
import { ConversationShell } from '../services/decisions/conversation-shell.ts'
import { DecisionBoard } from '../services/decisions/decision-board.ts'
import { bothKept, launchFailed } from '../services/decisions/reasons.ts'
import type { PromptService } from '../services/prompt/prompt-service.ts'
import type { DisposerStack } from '../services/scope/disposers.ts'
import type { Feature } from '../services/scope/feature.ts'
import { Toggle } from '../services/scope/toggle.ts'
import { ActiveShell } from '../services/shells/active-shell.ts'
import { SHELL_KINDS } from '../services/shells/kinds.ts'
import { Tokens } from '../services/tokens.ts'
import type { Decision } from '../shared/decision.ts'
import { RUN_SHELL_TOOL } from '../shared/run-shell.ts'
import type { Shell } from '../shared/shell.ts'
import { RunShellTool } from './run-shell-tool.ts'
import { ShellTool } from './shell-tool.ts'

/** Puts our shell tool in the place of the host's, or beside it, for one agent. */
@injectable()
export class ShellSwap implements Feature {
  private start: StartingPoint = { hostTool: undefined, taken: [] }
  private readonly ourTool = new Toggle()
  private readonly runShell = new Toggle()
  private readonly hiding = new Toggle()

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ConversationShell) private readonly conversation: ConversationShell,
    @inject(AgentShellPlanner) private readonly planner: AgentShellPlanner,
    @inject(ShellTool) private readonly shellTool: ShellTool,
    @inject(RunShellTool) private readonly runShellTool: RunShellTool,
    @inject(Tokens.prompt) private readonly prompt: PromptService,
    @inject(ActiveShell) private readonly active: ActiveShell,
    @inject(DecisionBoard) private readonly decisions: DecisionBoard,
  ) {}

  attach(steps: DisposerStack): void {
    this.start = this.planner.survey(['bash', 'zsh', RUN_SHELL_TOOL])
    this.conversation.load()
    this.update(steps)
  }

  update(steps: DisposerStack): void {
    const { record } = this.conversation
    const decision = this.planner.decide(record, this.start)
    const { shell, placement } = decision
    if (shell && (placement !== 'none' || record.toolOffered)) this.offerTool(steps, shell)
    if (record.runShellTool && (this.active.offer || !record.choice.ok)) this.offerRunShell(steps)

    // Hiding comes last, so that the agent is never without a shell.
    const keepsBoth = placement === 'replace' && record.hostToolShown && !this.shadowsHostTool
    if (placement === 'replace' && !keepsBoth) this.hideHostTool(steps)
    else this.showHostTool()
    this.post(shell && keepsBoth ? { ...decision, placement: 'beside', reason: bothKept(shell) } : decision)
  }

  /** The model may now see the host's tool, so a later success must not take it away. */
  onFailure(): void {
    this.conversation.remember({ hostToolShown: true })
  }

  private get shadowsHostTool(): boolean {
    const { shell } = this.active
    return shell !== undefined && SHELL_KINDS[shell.kind].language === this.start.hostTool?.name
  }

  private offerTool(steps: DisposerStack, shell: Shell): void {
    const offer = {
      ...this.planner.offer(shell, this.conversation.record, this.start.hostTool?.parameters ?? []),
      onUnavailable: (cause: string) => this.giveBackHostTool(shell, cause),
    }
    this.ourTool.turnOn(
      steps,
      () => this.agent.tools.register(this.shellTool.define(offer)),
      () => this.prompt.addGuidance(this.agent, offer, () => this.decisions.of(this.agent.id)?.reason.code),
      () => this.active.use(offer),
    )
  }

  private offerRunShell(steps: DisposerStack): void {
    if (!this.start.hostTool || this.start.taken.includes(RUN_SHELL_TOOL)) return
    this.runShell.turnOn(steps, () => this.agent.tools.register(this.runShellTool.define(this.active.offer)))
  }

  private hideHostTool(steps: DisposerStack): void {
    const name = this.start.hostTool?.name
    if (name === undefined || this.shadowsHostTool) return
    this.hiding.turnOn(
      steps,
      () => this.prompt.blankSection(this.agent, name),
      () => this.agent.hideTool(name),
    )
  }

  /** Where both tools have one name, the model keeps a tool of that name. */
  private showHostTool(): void {
    if (this.shadowsHostTool) this.ourTool.turnOff()
    this.hiding.turnOff()
  }

  private giveBackHostTool(shell: Shell, cause: string): void {
    if (!this.ourTool.isOn) return
    this.showHostTool()
    this.post({ placement: this.ourTool.isOn ? 'beside' : 'none', reason: launchFailed(shell, cause), shell })
  }

  private post(decision: Decision): void {
    const { toolOffered, hostToolShown } = this.conversation.record
    this.conversation.remember({
      toolOffered: toolOffered || this.ourTool.isOn,
      hostToolShown: hostToolShown || decision.placement !== 'replace',
    })
    this.decisions.post(this.agent.id, decision, this.active.offer?.persistent)
  }
}
