import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import { JOB_OUTPUT_TOOL, parameterOf } from '../../host/job-tools.ts'
import type { ToolCall } from '../../host/types.ts'
import { RUN_SHELL_TOOL } from '../../shared/run-shell.ts'
import type { DisposerStack } from '../scope/disposers.ts'
import type { Feature } from '../scope/feature.ts'
import { ActiveShell } from '../shells/active-shell.ts'
import { Machine } from '../system/machine.ts'
import { isRecord } from '../unknown.ts'
import { longestBashPause } from './pauses/bash.ts'
import { longestPowerShellPause } from './pauses/powershell.ts'
import { WaitingRules } from './waiting-rules.ts'

const MAX_PAUSE_SECONDS = 5
const SHELL_TOOLS = ['bash', 'zsh', 'pwsh', RUN_SHELL_TOOL]

/** Refuses a foreground command that pauses for long, in our tools and in DSH's own. */
@injectable()
export class SleepGuard implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(WaitingRules) private readonly rules: WaitingRules,
    @inject(ActiveShell) private readonly active: ActiveShell,
    @inject(Machine) private readonly machine: Machine,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(
      this.agent.intercept('tools/pre-execute', async (call, next) => {
        const seconds = this.rules.sleepGuard ? await this.longestPause(call) : 0
        return seconds > MAX_PAUSE_SECONDS ? { kind: 'deny', reason: this.refusal(call.name, seconds) } : next()
      }),
    )
  }

  private async longestPause({ name, arguments: args }: ToolCall): Promise<number> {
    if (!SHELL_TOOLS.includes(name) || !this.agent.visibleTool(name)) return 0
    if (!isRecord(args) || typeof args.command !== 'string' || !/sleep|timeout/i.test(args.command)) return 0
    if (args.run_in_background === true && this.offersBackground(name)) return 0
    const isPowerShell = name === 'pwsh' || (name === RUN_SHELL_TOOL && this.machine.isWindows && !this.active.shell)
    return isPowerShell ? longestPowerShellPause(args.command) : longestBashPause(args.command)
  }

  private refusal(toolName: string, seconds: number): string {
    const length = Number.isFinite(seconds) ? `for ${Number(seconds.toFixed(3))} seconds` : 'forever'
    const problem = `the command was not run: it pauses ${length} in the foreground, and the limit here is ${MAX_PAUSE_SECONDS} seconds.`
    const backgroundTool =
      this.agent.visibleTool(JOB_OUTPUT_TOOL) && [toolName, ...SHELL_TOOLS].find((name) => this.offersBackground(name))
    const advice = backgroundTool
      ? `Start long work with run_in_background: true in the ${backgroundTool} tool; you are told when it ends, and job_output reads it.`
      : 'Start long work as a background process that writes to a file, and read that file in a later call.'
    return `${problem} ${advice} To wait until something is ready, check it in a loop with short pauses.`
  }

  private offersBackground(toolName: string): boolean {
    return parameterOf(this.agent.visibleTool(toolName), 'run_in_background') !== undefined
  }
}
