import { chooseShell } from '../../agent/shell-choice.ts'
import { ShellChooser } from '../../agent/shell-chooser.ts'
import { inject, perPlugin } from '../../base/injection.ts'
import { FULL_ACCESS } from '../../shared/modes.ts'
import type { TestResult } from '../../shared/routes.ts'
import { SandboxProbe } from '../../shell/sandbox-probe.ts'
import { ShellProbe } from '../../shell/shell-probe.ts'
import { StartFailures } from '../../shell/start-failures.ts'
import { shellFor } from '../../shell/tool-setup.ts'

/** Test: starts the shell that a new conversation would get, or would have got had it not failed. */
@perPlugin
export class ShellTest {
  constructor(
    @inject(ShellChooser) private readonly chooser: ShellChooser,
    @inject(ShellProbe) private readonly probe: ShellProbe,
    @inject(SandboxProbe) private readonly sandbox: SandboxProbe,
    @inject(StartFailures) private readonly failures: StartFailures,
  ) {}

  async run(): Promise<TestResult> {
    const facts = this.chooser.facts()
    const { mode = FULL_ACCESS } = facts
    const { choice, unconfined } = chooseShell({ ...facts, busyboxFailure: undefined })
    if (!choice.ok) return choice
    const shell = shellFor({ shell: choice.shell, unconfinedShell: unconfined }, mode)
    const health = await this.probe.checkHealth(shell)
    if (!health.ok) return health
    this.failures.noteStart(shell)
    const problem = mode !== FULL_ACCESS && (await this.sandbox.test(shell, mode))
    return problem ? { ok: false, reason: problem } : { ...health, shell }
  }
}
