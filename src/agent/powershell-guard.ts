import type { DisposerStack } from '../base/disposers.ts'
import { inject, perAgent, type Feature, type OnDemand } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { HostAgent } from '../host/agent.ts'
import type { ToolCall } from '../host/types.ts'
import type { CommandFitter } from '../tools/command-fitter.ts'
import { COMMAND_FITTER } from '../tools/on-demand.ts'
import { ShellCalls } from './shell-calls.ts'

/** `safetyGuard` for DSH's own PowerShell. It decides before the user is asked, so an approval changes nothing. */
@perAgent
export class PowerShellGuard implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(ShellCalls) private readonly calls: ShellCalls,
    @inject(COMMAND_FITTER) private readonly fitter: OnDemand<CommandFitter>,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(this.agent.refuse((call) => this.refusalOf(call)))
  }

  private async refusalOf(call: ToolCall): Promise<string | undefined> {
    const { agent } = this
    const { command = '', args, isPowerShell } = this.calls.read(call) ?? {}
    if (!isPowerShell) return undefined
    const current = await agent.currentDirectory(call.signal).catch(() => undefined)
    // A tool without `workdir` is a persistent shell, which may be anywhere.
    const isKnown = current && this.calls.offers(call.name, 'workdir')
    const directory = isKnown ? this.machine.path.resolve(current, String(args?.workdir ?? '.')) : undefined
    return (await this.fitter()).refusalOfPowerShell(command, directory)
  }
}
