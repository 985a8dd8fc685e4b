import { inject, perAgent } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import type { Ended, Planned } from '../command/hints/hint.ts'
import { abridged, hintBeforeWait, hintsFor } from '../command/hints/hints.ts'
import { tempPathsIn } from '../command/hints/sandbox.ts'
import { HostAgent } from '../host/agent.ts'
import type { Confinement } from '../host/types.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { isConfined } from '../shared/modes.ts'
import type { Outcome } from '../shell/execution.ts'
import { targetOf } from '../shell/kinds/kinds.ts'
import { REMEMBERED_BYTES, type CommandOutput } from '../shell/output/command-output.ts'
import { withheldVariables } from '../shell/passed-variables.ts'
import type { CallPlan } from '../shell/plan.ts'

const MAX_TEMP_PATHS = 200

/** Gathers the facts that the tables in command/hints read. */
@perAgent
export class Hints {
  /** What earlier calls named in a /tmp of their own. */
  private tempPaths: string[] = []

  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(SettingsService) private readonly settings: SettingsService,
  ) {}

  /** Why waiting for this command would be in vain. */
  beforeWait(plan: CallPlan): string | undefined {
    const reader = plan.waiting.waitFor ? 'wait_for' : plan.inBackground ? 'job' : undefined
    return reader && hintBeforeWait({ ...this.factsOf(plan), reader, isInteractive: plan.request.keepsInput })
  }

  /** For every command that has ended, whatever its exit code. */
  notesFor(plan: CallPlan, outcome: Outcome, output: CommandOutput, confinement: Confinement | undefined): string[] {
    const ended: Ended = {
      ...this.factsOf(plan),
      exitCode: outcome.exitCode,
      stdout: output.stdout.recentText.slice(-REMEMBERED_BYTES),
      stderr: output.stderr.recentText.slice(-REMEMBERED_BYTES),
      hasCrlf: output.stdout.hasCrlf,
      codePage: output.stdout.codePage,
      withheld: () => withheldVariables(this.machine.environment, this.settings.current.passEnv),
      isDenied: outcome.sandbox?.denied,
      ...(hasOwnTemp(confinement) && { wasInTemp: (path: string) => this.wasInTemp(path, plan) }),
    }
    const notes = hintsFor(ended)
    if (ended.wasInTemp && ended.isFresh)
      this.tempPaths = [...this.tempPaths, ...tempPathsIn(ended.analysis)].slice(-MAX_TEMP_PATHS)
    return notes
  }

  private factsOf({ shell, request, rights: { policy }, persistent }: CallPlan): Planned {
    return {
      ...targetOf(shell),
      analysis: abridged(request.analysis),
      isFresh: !persistent,
      confinedTo: isConfined(policy) ? policy?.mode : undefined,
      hasPwsh: this.machine.isWindows && this.agent.visibleTool('pwsh') !== undefined,
    }
  }

  private wasInTemp(path: string, { rights: { policy } }: CallPlan): boolean {
    const isAtOrUnder = (folder: string): boolean => `${path}/`.startsWith(`${folder.replace(/\/$/, '')}/`)
    // The workspace is there even if it lies in /tmp.
    if (policy && (isAtOrUnder(policy.workspaceRoot) || policy.workspaceRoot.startsWith(path))) return false
    return this.tempPaths.some(isAtOrUnder) || this.machine.files.stat(path) !== undefined
  }
}

/** Bubblewrap mounts one. Linux's other sandbox, Landlock, leaves the real one in place. */
function hasOwnTemp(confinement: Confinement | undefined): boolean {
  return confinement?.argv.some((word, index, all) => word === '/tmp' && all[index - 1] === '--tmpfs') ?? false
}
