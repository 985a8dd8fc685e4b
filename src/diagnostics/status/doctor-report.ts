import type { Scope } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { pluginVersion } from '../../base/version.ts'
import { info } from '../doctor/check.ts'
import { readProfile } from '../doctor/profiles.ts'
import { PACKAGE_NAME } from '../../shared/names.ts'
import { readStatus } from './status.ts'

/** `doctor`'s checks and the running plugin's forecast, as text to paste into a bug report. */
export async function doctorReport(scope: Scope): Promise<string> {
  const { platform, home } = scope.get(Machine)
  // Loaded here, so that DSH's start does not pay for it.
  const { examine } = await import('../doctor/doctor.ts')
  const checks = await examine(scope, await readProfile(scope))
  const { forecast } = await readStatus(scope)
  const lines = [...checks, info('forecast', `New conversations: ${forecast.reason.en}`)].flatMap(
    // A login profile's error can quote any of its lines, such as one that exports a key.
    ({ id, status, message, fix }) => [
      `${status.padEnd(6)}${id === 'login-profile' ? 'The login profile left a message in the diagnostic log.' : message}`,
      ...(fix?.split('\n').map((line) => `      ${line}`) ?? []),
    ],
  )
  const report = [`${PACKAGE_NAME} ${pluginVersion()}, ${platform}, Node ${process.versions.node}`, ...lines].join('\n')
  // The home folder names the user.
  return home.length > 1 ? report.replaceAll(home, '~') : report
}
