import type { Scope } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { isRecord } from '../../base/unknown.ts'
import { HostAgent } from '../../host/agent.ts'
import { JOB_OUTPUT_TOOL, parameterOf } from '../../host/job-tools.ts'
import type { ToolCall } from '../../host/types.ts'
import { longestBashPause } from '../../command/pauses/bash.ts'
import { longestPowerShellPause } from '../../command/pauses/powershell.ts'
import { WaitingRules } from '../../services/jobs/waiting-rules.ts'
import { AgentShells } from '../../shell/agent-shells.ts'
import { RUN_SHELL_TOOL } from '../../shared/run-shell.ts'

const MAX_PAUSE_SECONDS = 5
const SHELL_TOOLS = ['bash', 'zsh', 'pwsh', RUN_SHELL_TOOL]

/** Refuses a foreground command that pauses for long, in our tools and in DSH's own. */
export function sleepGuard(scope: Scope): void {
  scope.steps.push(
    scope.get(HostAgent).intercept('tools/pre-execute', async (call, next) => {
      const seconds = scope.get(WaitingRules).sleepGuard ? await longestPause(scope, call) : 0
      return seconds > MAX_PAUSE_SECONDS ? { kind: 'deny', reason: refusal(scope, call.name, seconds) } : next()
    }),
  )
}

async function longestPause(scope: Scope, { name, arguments: args }: ToolCall): Promise<number> {
  if (!SHELL_TOOLS.includes(name) || !scope.get(HostAgent).visibleTool(name)) return 0
  if (!isRecord(args) || typeof args.command !== 'string' || !/sleep|timeout/i.test(args.command)) return 0
  if (args.run_in_background === true && offers(scope, name, 'run_in_background')) return 0
  if (args.interactive === true && offers(scope, name, 'interactive')) return 0
  if (typeof args.wait_for === 'string' && args.wait_for !== '' && offers(scope, name, 'wait_for')) return 0
  return goesToPowerShell(scope, name) ? longestPowerShellPause(args.command) : longestBashPause(args.command)
}

export function goesToPowerShell({ get }: Scope, toolName: string): boolean {
  return toolName === 'pwsh' || (toolName === RUN_SHELL_TOOL && get(Machine).isWindows && !get(AgentShells).offer)
}

function refusal(scope: Scope, toolName: string, seconds: number): string {
  const length = Number.isFinite(seconds) ? `for ${Number(seconds.toFixed(3))} seconds` : 'forever'
  const problem = `the command was not run: it pauses ${length} in the foreground, and the limit here is ${MAX_PAUSE_SECONDS} seconds.`
  const backgroundTool =
    scope.get(HostAgent).visibleTool(JOB_OUTPUT_TOOL) &&
    [toolName, ...SHELL_TOOLS].find((name) => offers(scope, name, 'run_in_background'))
  const advice = backgroundTool
    ? `Start long work with run_in_background: true in the ${backgroundTool} tool; you are told when it ends, and job_output reads it.`
    : 'Start long work as a background process that writes to a file, and read that file in a later call.'
  return `${problem} ${advice} To wait until something is ready, check it in a loop with short pauses.`
}

function offers({ get }: Scope, toolName: string, parameter: string): boolean {
  return parameterOf(get(HostAgent).visibleTool(toolName), parameter) !== undefined
}
