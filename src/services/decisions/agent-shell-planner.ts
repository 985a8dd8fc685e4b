import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import type { ToolDefinition } from '../../host/types.ts'
import type { Decision } from '../../shared/decision.ts'
import type { Shell } from '../../shared/shell.ts'
import type { ShellRecord } from '../conversation/shell-record.ts'
import type { EscalationService } from '../escalation/escalation-service.ts'
import type { JobService } from '../jobs/job-service.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import type { Offer } from '../shells/offer.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'
import { isRecord } from '../unknown.ts'
import type { ValidationService } from '../validation/validation-service.ts'
import { noHostShell, rivalTool } from './reasons.ts'
import { ShellPlanner } from './shell-planner.ts'

/** An agent's shell tools before we touch them. */
export interface StartingPoint {
  hostTool: { name: string; parameters: string[] } | undefined
  /** Names that we might want, and that another plugin has. */
  taken: string[]
}

/** Fits a conversation's shell to one agent: its preset, its mode and its other tools. */
@injectable()
export class AgentShellPlanner {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(ShellPlanner) private readonly planner: ShellPlanner,
    @inject(Tokens.validation) private readonly validation: ValidationService,
    @inject(Tokens.escalation) private readonly escalation: EscalationService,
    @inject(Tokens.jobs) private readonly jobs: JobService,
  ) {}

  survey(ourNames: string[]): StartingPoint {
    const name = this.machine.isWindows ? 'pwsh' : 'bash'
    // Rule 3. That hiding the tool succeeds proves nothing: it also succeeds where a filter has hidden it.
    const hostTool = this.agent.visibleTool(name)
    return {
      hostTool: hostTool && { name, parameters: parameterNames(hostTool) },
      taken: ourNames.filter((ours) => ours !== name && this.agent.visibleTool(ours)),
    }
  }

  decide({ choice }: ShellRecord, { hostTool, taken }: StartingPoint): Decision {
    if (!choice.ok) return { placement: 'none', reason: choice.reason }
    const { language } = SHELL_KINDS[choice.shell.kind]
    if (taken.includes(language)) return { placement: 'none', reason: rivalTool(language) }
    if (!hostTool) return { placement: 'none', reason: noHostShell }
    const check = this.validation.recheck(choice.shell)
    if (!check.ok) return { placement: 'none', reason: check.reason }
    const canEscalate = hostTool.parameters.includes('sandbox_permissions') && this.escalation.canEscalate(this.agent)
    return this.planner.place(choice.shell, { mode: this.escalation.standingPolicy(this.agent)?.mode, canEscalate })
  }

  /** Our tool can do what the host's could, and no more. */
  offer(shell: Shell, record: ShellRecord, hostParameters: string[]): Omit<Offer, 'onUnavailable'> {
    const isMinimal = !hostParameters.includes('description')
    return {
      shell,
      isMinimal,
      persistent: record.persistent === 'auto' ? isMinimal : record.persistent === 'always',
      loadProfile: record.loadProfile,
      hasJobs: hostParameters.includes('run_in_background') && this.jobs.isAvailable(this.agent),
      offersEscalation: hostParameters.includes('sandbox_permissions'),
    }
  }
}

function parameterNames({ parameters }: ToolDefinition): string[] {
  return isRecord(parameters.properties) ? Object.keys(parameters.properties) : []
}
