import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { HostAgent } from '../host/agent.ts'
import { EVIDENCE_LENGTH, hintFor } from '../command/hints/hints.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import { SettingsService } from '../settings/settings-service.ts'
import type { Outcome } from '../shell/execution.ts'
import type { CommandOutput } from '../shell/output/command-output.ts'
import { removedVariablesNote } from '../shell/passed-variables.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import type { Shell } from '../shared/shell.ts'

/** Adds the table's line of help to a failure. */
export function withHint(
  { get }: Scope,
  shell: Shell,
  command: string,
  outcome: Outcome,
  output: CommandOutput,
): Outcome {
  const { exitCode, sandbox, notes } = outcome
  if (!exitCode) return outcome
  const failure = {
    command,
    exitCode,
    output: [output.stdout, output.stderr].map(({ recentText }) => recentText.slice(-EVIDENCE_LENGTH)).join('\n'),
    isOnWindows: get(Machine).isWindows && !kindOf(shell).hasOwnFiles,
    hasOwnPids: kindOf(shell).killsFromInside !== undefined,
    hasPwsh: get(HostAgent).visibleTool('pwsh') !== undefined,
    isConfined: sandbox !== undefined && sandbox.mode !== FULL_ACCESS,
  }
  const removed = removedVariablesNote(get(Machine).environment, get(SettingsService).current.passEnv, failure)
  const hint = removed ?? hintFor(failure)
  return hint ? { ...outcome, notes: [...notes, hint] } : outcome
}
