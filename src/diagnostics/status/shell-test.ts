import { chooseShell } from '../../agent/shell-choice.ts'
import { ShellChooser } from '../../agent/shell-chooser.ts'
import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import type { Decision } from '../../shared/decision.ts'
import { FULL_ACCESS } from '../../shared/modes.ts'
import type { TestResult } from '../../shared/routes.ts'
import type { Shell } from '../../shared/shell.ts'
import { SandboxProbe } from '../../shell/sandbox-probe.ts'
import { ShellProbe } from '../../shell/shell-probe.ts'
import { StartFailures } from '../../shell/start-failures.ts'
import { shellFor } from '../../shell/tool-setup.ts'

/** Test: starts the shell that a new conversation would get, or would have got had it not failed. */
@perPlugin
export class ShellTest {
  private readonly running = new Map<string, Promise<unknown>>()
  private readonly started = new Set<string>()

  constructor(
    @inject(Machine) private readonly machine: Machine,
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
    const result = await this.start(shell, mode)
    const problem = result.ok && (await this.sandbox.whyUnprotected(shell, mode))
    return problem ? { ok: false, reason: problem } : result
  }

  /** A file can pass validation and still not start: it lacks a library, or the sandbox hides its folder. */
  async tryOnce(forecast: Decision): Promise<void> {
    const { shell, mode = FULL_ACCESS } = forecast
    if (!shell || this.hasTried(forecast)) return
    const key = this.keyOf(shell, mode)
    if (!this.running.has(key))
      this.running.set(
        key,
        this.start(shell, mode).finally(() => this.running.delete(key)),
      )
    await this.running.get(key)
  }

  hasTried({ shell, mode = FULL_ACCESS }: Decision): boolean {
    return (
      shell !== undefined &&
      (this.started.has(this.keyOf(shell, mode)) || this.failures.causeOf(shell, mode) !== undefined)
    )
  }

  private async start(shell: Shell, mode: string): Promise<TestResult> {
    const health = await this.probe.checkHealth(shell)
    if (!health.ok) {
      this.failures.noteFailure(shell, health.reason.en)
      return health
    }
    const problem = await this.sandbox.whyNotConfined(shell, mode)
    if (problem) return { ok: false, reason: problem }
    this.started.add(this.keyOf(shell, mode))
    this.failures.noteStart(shell, mode)
    return { ...health, shell }
  }

  private keyOf(shell: Shell, mode: string): string {
    return JSON.stringify([shell, mode, this.machine.files.stat(shell.path)?.identity])
  }
}
