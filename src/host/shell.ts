// DSH's own shell service.
import type { Machine } from '../base/machine.ts'
import type { Host } from './host.ts'
import type { HostShellResult, SandboxPolicy, ToolCall } from './types.ts'

/** The `DSH_*` variables of this call. */
export function variablesFor(host: Host, call: ToolCall): Record<string, string> {
  return host.find('shellEnv')?.collect(call) ?? {}
}

/** Also the name of DSH's own shell tool. */
export function hostShellName({ isWindows }: Pick<Machine, 'isWindows'>): 'pwsh' | 'bash' {
  return isWindows ? 'pwsh' : 'bash'
}

export function powerShellPath(host: Host): string | undefined {
  return host.find('shell')?.pwshPath
}

/** Runs a command to its end in DSH's own shell, which confines it by `sandboxPolicy`. */
export async function runInHostShell(
  host: Host,
  call: ToolCall,
  request: { command: string; workdir: string; sandboxPolicy?: SandboxPolicy },
): Promise<HostShellResult> {
  const shell = host.require('shell')
  const spec = shell.resolve({ ...request, signal: call.signal, dshEnv: variablesFor(host, call) })
  if (shell.execute) return (await shell.execute(spec)).result()
  if (shell.run) return shell.run(spec)
  throw new Error("this DSH's shell service has neither execute nor run")
}
