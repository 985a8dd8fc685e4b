import type { HostShell, HostShellResult } from './types.ts'

/** Runs a command to its end in DSH's own shell. */
export async function runInHostShell(
  shell: HostShell,
  request: Parameters<HostShell['resolve']>[0],
): Promise<HostShellResult> {
  const spec = shell.resolve(request)
  if (shell.execute) return (await shell.execute(spec)).result()
  if (shell.run) return shell.run(spec)
  throw new Error("this DSH's shell service has neither execute nor run")
}
