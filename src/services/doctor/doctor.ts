import { inject, injectable } from 'tsyringe'
import { SettingsService } from '../settings/settings-service.ts'
import { Machine } from '../system/machine.ts'
import { fail, warn, type Check } from './check.ts'
import { HookCheck } from './hook-check.ts'
import { InstallChecks } from './install-checks.ts'
import type { Profile } from './profiles.ts'
import { rivalChecks } from './rivals.ts'
import { ShellChecks } from './shell-checks.ts'

/** Everything that can be checked without a running DSH. It changes nothing. */
@injectable()
export class Doctor {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(InstallChecks) private readonly install: InstallChecks,
    @inject(HookCheck) private readonly hooks: HookCheck,
    @inject(ShellChecks) private readonly shell: ShellChecks,
  ) {}

  async examine(profile: Profile): Promise<Check[]> {
    return [
      ...this.install.run(profile),
      ...rivalChecks(profile, this.machine.platform),
      ...(await this.hookChecks(profile)),
      ...(await this.shell.run()),
    ]
  }

  private async hookChecks(profile: Profile): Promise<Check[]> {
    const { dialect } = this.settings.current
    if (!this.machine.isWindows || dialect === 'host' || dialect === 'pwsh') return []
    const { silenced, unread } = await this.hooks.inspect(profile)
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
}
