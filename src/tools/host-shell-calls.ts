import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { runInHostShell } from '../host/shell.ts'
import type { OutputStream, ToolCall } from '../host/types.ts'
import type { EscalationService } from '../services/escalation/escalation-service.ts'
import { OutputService } from '../services/output/output-service.ts'
import { abortError } from '../services/run/launch-errors.ts'
import { WorkingDirectory } from '../services/run/working-directory.ts'
import { Machine } from '../services/system/machine.ts'
import { Tokens } from '../services/tokens.ts'
import type { ValidationService } from '../services/validation/validation-service.ts'
import type { CallResult } from './command-calls.ts'
import type { Parameters } from './parameters.ts'

/** The path of a `run_shell` call where the chosen shell is DSH's own. */
@injectable()
export class HostShellCalls {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.validation) private readonly validation: ValidationService,
    @inject(Tokens.escalation) private readonly escalation: EscalationService,
    @inject(WorkingDirectory) private readonly directories: WorkingDirectory,
    @inject(OutputService) private readonly outputs: OutputService,
  ) {}

  /** The host finds its bash on PATH at each call, and does not say where. */
  get shell(): { name: string; path: string } {
    const name = this.machine.isWindows ? 'pwsh' : 'bash'
    return { name, path: this.host.find('shell')?.pwshPath ?? name }
  }

  async execute(parameters: Parameters, rawArguments: unknown, call: ToolCall): Promise<CallResult> {
    const { command, workdir } = this.validation.checkArguments(rawArguments, Object.keys(parameters.properties))
    const cwd = (await this.directories.resolve(undefined, workdir, call.signal)).onHost
    if (call.signal.aborted) throw abortError()
    const sandboxPolicy = this.escalation.standingPolicy(this.agent)
    const result = await runInHostShell(this.host.require('shell'), {
      command,
      workdir: cwd,
      signal: call.signal,
      dshEnv: this.host.find('shellEnv')?.collect(call) ?? {},
      ...(sandboxPolicy && { sandboxPolicy }),
    })
    if (result.aborted) throw abortError()

    // The host keeps more of each stream than a result may hold.
    const output = await this.outputs.open()
    output.stdout.write(Buffer.from(result.stdout.text))
    output.stderr.write(Buffer.from(result.stderr.text))
    output.end()
    const fitted = output.take()
    const { exitCode, signal, timedOut, timeoutMs, sandbox } = result
    return {
      mode: sandboxPolicy?.mode,
      value: {
        kind: 'foreground',
        cwd,
        exitCode,
        signal,
        timedOut,
        aborted: false,
        timeoutMs,
        stdout: withHostSpill(fitted.stdout, result.stdout),
        stderr: withHostSpill(fitted.stderr, result.stderr),
        ...(sandbox && { sandbox: { mode: sandbox.mode, denied: sandbox.denied } }),
      },
    }
  }
}

/** Where the host had already cut a stream, only its own file is whole. */
function withHostSpill(fitted: OutputStream, { truncated, spillPath }: OutputStream): OutputStream {
  return truncated ? { text: fitted.text, truncated, ...(spillPath && { spillPath }) } : fitted
}
