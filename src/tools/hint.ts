import { inject, perAgent } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { EVIDENCE_LENGTH, hintFor } from '../command/hints/hints.ts'
import type { Analysis } from '../command/pass.ts'
import { HostAgent } from '../host/agent.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import type { Shell } from '../shared/shell.ts'
import type { Outcome } from '../shell/execution.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import type { CommandOutput } from '../shell/output/command-output.ts'
import { removedVariablesNote } from '../shell/passed-variables.ts'

/** Adds the table's line of help to a failure. */
@perAgent
export class Hints {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(SettingsService) private readonly settings: SettingsService,
  ) {}

  notesFor(
    { shell, analysis: { text: command }, mode }: { shell: Shell; analysis: Analysis; mode: string | undefined },
    { exitCode }: Outcome,
    output: CommandOutput,
  ): string[] {
    if (!exitCode) return []
    const failure = {
      command,
      exitCode,
      output: [output.stdout, output.stderr].map(({ recentText }) => recentText.slice(-EVIDENCE_LENGTH)).join('\n'),
      isOnWindows: this.machine.isWindows && !kindOf(shell).hasOwnFiles,
      hasOwnPids: kindOf(shell).killsFromInside !== undefined,
      hasPwsh: this.agent.visibleTool('pwsh') !== undefined,
      isConfined: mode !== undefined && mode !== FULL_ACCESS,
    }
    const removed = removedVariablesNote(this.machine.environment, this.settings.current.passEnv, failure)
    const hint = removed ?? hintFor(failure)
    return hint ? [hint] : []
  }
}
