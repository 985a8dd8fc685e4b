import type { Scope } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import { fail, warn, type Check } from './check.ts'
import { inspectHooks } from './hook-check.ts'
import { installChecks } from './install-checks.ts'
import type { Profile } from './profiles.ts'
import { rivalChecks } from './rivals.ts'
import { shellChecks } from './shell-checks.ts'

/** Everything that can be checked without a running DSH. It changes nothing. */
export async function examine(scope: Scope, profile: Profile): Promise<Check[]> {
  return [
    ...installChecks(scope, profile),
    ...rivalChecks(profile, scope.get(Machine).platform),
    ...(await hookChecks(scope, profile)),
    ...(await shellChecks(scope)),
  ]
}

async function hookChecks(scope: Scope, profile: Profile): Promise<Check[]> {
  const { dialect } = scope.get(SettingsService).current
  if (!scope.get(Machine).isWindows || dialect === 'host' || dialect === 'pwsh') return []
  const { silenced, unread } = await inspectHooks(scope, profile)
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
