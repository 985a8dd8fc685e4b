import { inject, perAgent, type OnDemand } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { HostAgent } from '../host/agent.ts'
import { EscalationService } from '../services/escalation/escalation-service.ts'
import { standingRights } from '../services/escalation/rights.ts'
import { isConfined } from '../shared/modes.ts'
import { AgentShells } from '../shell/agent-shells.ts'
import { SandboxProbe } from '../shell/sandbox-probe.ts'
import { StartFailures } from '../shell/start-failures.ts'
import { shellFor } from '../shell/tool-setup.ts'
import type { CallRunner } from '../tools/call.ts'
import { CALL_RUNNER } from '../tools/on-demand.ts'
import { Conversation } from './conversation.ts'
import { Decisions } from './decisions.ts'
import { noHostShell } from './reasons.ts'
import { ShellChooser } from './shell-chooser.ts'
import { PickedDialect } from './shell-pick.ts'
import { ShellMemory } from './shell-record.ts'

/** Starts shells before the model asks for one: those that failed, to see whether they still do, and the first call's. */
@perAgent
export class EarlyStarts {
  private hasHadTurn = false

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(Conversation) private readonly conversation: Conversation,
    @inject(ShellMemory) private readonly memory: ShellMemory,
    @inject(PickedDialect) private readonly picked: PickedDialect,
    @inject(ShellChooser) private readonly chooser: ShellChooser,
    @inject(AgentShells) private readonly shells: AgentShells,
    @inject(StartFailures) private readonly failures: StartFailures,
    @inject(SandboxProbe) private readonly probe: SandboxProbe,
    @inject(Decisions) private readonly decisions: Decisions,
    @inject(EscalationService) private readonly escalation: EscalationService,
    @inject(CALL_RUNNER) private readonly runner: OnDemand<CallRunner>,
  ) {}

  retryFailedShells(): void {
    const { agent, failures } = this
    if (failures.isEmpty || this.decisions.of(agent.id)?.reason === noHostShell) return
    const rights = standingRights(this.escalation, agent)
    const mode = rights.policy?.mode
    const { choice, unconfined } = this.memory.record
    // A blank conversation can still get the shell that it was denied for a failure.
    const query = { mode, workspace: agent.workspace, picked: this.picked.read() }
    const passedOver = this.conversation.started ? undefined : this.chooser.facts(query).busybox
    const shells = [choice.ok && choice.shell, unconfined, passedOver?.ok && passedOver.shell].flatMap(
      (shell) => shell || [],
    )
    for (const shell of new Map(shells.map((each) => [each.path, each])).values()) {
      if (this.probe.appliesTo(shell, mode)) this.probe.ask(shell, mode, true)
      else if (failures.causeOf(shell) !== undefined && this.escalation.canRun(shell, rights.policy))
        void this.shells.retry(shell, rights).catch(() => {})
    }
  }

  /** Only the first turn starts a shell unasked. After that, an agent earns one by running a command. */
  startTurn(): void {
    const { setup } = this.shells
    const isFirst = !this.hasHadTurn
    this.hasHadTurn = true
    this.retryFailedShells()
    if (!isFirst || !setup) return
    // The call itself reports a failure to load.
    this.runner().catch(() => {})
    const rights = standingRights(this.escalation, this.agent)
    // Windows' sandbox would first set rights on the whole workspace, for a turn that may run no command.
    if (this.machine.isWindows && isConfined(rights.policy)) return
    this.shells.prestartSoon({ shell: shellFor(setup, rights.policy?.mode), rights, loadProfile: setup.loadProfile })
  }
}
