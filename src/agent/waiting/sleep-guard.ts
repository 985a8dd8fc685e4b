import type { DisposerStack } from '../../base/disposers.ts'
import { inject, perAgent, type Feature } from '../../base/injection.ts'
import { HostAgent } from '../../host/agent.ts'
import { JOB_OUTPUT_TOOL } from '../../host/job-tools.ts'
import type { ToolCall } from '../../host/types.ts'
import { WaitingRules } from '../../services/jobs/waiting-rules.ts'
import { SHELL_TOOLS, ShellCalls } from '../shell-calls.ts'

const MAX_PAUSE_SECONDS = 5

/** Refuses a foreground command that pauses for long, in our tools and in DSH's own. */
@perAgent
export class SleepGuard implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(WaitingRules) private readonly rules: WaitingRules,
    @inject(ShellCalls) private readonly calls: ShellCalls,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(
      this.agent.refuse(async (call) => {
        const seconds = this.rules.sleepGuard ? await this.longestPause(call) : 0
        return seconds > MAX_PAUSE_SECONDS ? this.refusal(call.name, seconds) : undefined
      }),
    )
  }

  private async longestPause(call: ToolCall): Promise<number> {
    const found = this.agent.visibleTool(call.name) && this.calls.read(call)
    if (!found) return 0
    const { command, args, isPowerShell } = found
    if (
      ['run_in_background', 'interactive', 'wait_for'].some((name) => args[name] && this.calls.offers(call.name, name))
    )
      return 0
    if (isPowerShell) return (await import('../../command/pauses/powershell.ts')).longestPowerShellPause(command)
    return (await import('../../command/pauses/bash.ts')).longestBashPause(command)
  }

  private refusal(toolName: string, seconds: number): string {
    const length = Number.isFinite(seconds) ? `for ${Number(seconds.toFixed(3))} seconds` : 'forever'
    const problem = `the command was not run: it pauses ${length} in the foreground, and the limit here is ${MAX_PAUSE_SECONDS} seconds.`
    const backgroundTool =
      this.agent.visibleTool(JOB_OUTPUT_TOOL) &&
      [toolName, ...SHELL_TOOLS].find((name) => this.calls.offers(name, 'run_in_background'))
    const advice = backgroundTool
      ? `Start long work with run_in_background: true in the ${backgroundTool} tool; you are told when it ends, and job_output reads it.`
      : 'Start long work as a background process that writes to a file, and read that file in a later call.'
    return `${problem} ${advice} To wait until something is ready, check it in a loop with short pauses.`
  }
}
