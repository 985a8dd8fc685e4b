import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { pluginVersion } from '../../base/version.ts'
import { PACKAGE_NAME } from '../../shared/names.ts'
import { info } from '../doctor/check.ts'
import { readProfile } from '../doctor/profiles.ts'
import { ShellChecks } from '../doctor/shell-checks.ts'
import { StatusReader } from './status.ts'

/** `doctor`'s checks and the running plugin's forecast, as text to paste into a bug report. */
@perPlugin
export class DoctorReport {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(ShellChecks) private readonly shells: ShellChecks,
    @inject(StatusReader) private readonly status: StatusReader,
  ) {}

  async write(): Promise<string> {
    const { platform, home } = this.machine
    // Loaded here, so that DSH's start does not pay for it.
    const { examine } = await import('../doctor/doctor.ts')
    const checks = await examine(this.shells, await readProfile(this.machine))
    const { forecast } = await this.status.read()
    const lines = [...checks, info('forecast', `New conversations: ${forecast.reason.en}`)].flatMap(
      // A login profile's error can quote any of its lines, such as one that exports a key.
      ({ id, status, message, fix }) => [
        `${status.padEnd(6)}${id === 'login-profile' ? 'The login profile left a message in the diagnostic log.' : message}`,
        ...(fix?.split('\n').map((line) => `      ${line}`) ?? []),
      ],
    )
    const report = [`${PACKAGE_NAME} ${pluginVersion()}, ${platform}, Node ${process.versions.node}`, ...lines].join(
      '\n',
    )
    // The home folder names the user.
    return home.length > 1 ? report.replaceAll(home, '~') : report
  }
}
