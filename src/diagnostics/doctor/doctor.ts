import type { Machine } from '../../base/machine.ts'
import { fail, warn, type Check } from './check.ts'
import { inspectHooks } from './hook-check.ts'
import { installChecks } from './install-checks.ts'
import type { Profile } from './profiles.ts'
import { rivalChecks } from './rivals.ts'
import type { ShellChecks } from './shell-checks.ts'

/** Everything that can be checked without a running DSH. It changes nothing. */
export async function examine(shells: ShellChecks, profile: Profile): Promise<Check[]> {
  const { machine } = shells
  const { dialect } = shells.settings.current
  const usesHostTool = dialect === 'host' || dialect === 'pwsh'
  return [
    ...installChecks(machine, profile),
    ...rivalChecks(profile, machine.platform),
    ...(machine.isWindows && !usesHostTool ? await hookChecks(machine, profile) : []),
    ...(await shells.all()),
  ]
}

async function hookChecks(machine: Machine, profile: Profile): Promise<Check[]> {
  const { silenced, unread } = await inspectHooks(machine, profile)
  return [
    ...silenced.map(({ file, matcher }) =>
      fail(
        'hooks',
        `A hook in ${file} matches "${matcher}", so it does not run for bash.`,
        `Change its matcher to "${matcher}|bash", and make sure that it understands bash commands.`,
      ),
    ),
    ...unread.map((path) =>
      warn(
        'hooks',
        `The hooks in ${path} could not be read from here.`,
        'Make sure that every matcher for pwsh also matches bash, or ask the running DSH with --url.',
      ),
    ),
  ]
}
