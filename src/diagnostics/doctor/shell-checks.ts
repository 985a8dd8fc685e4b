import { findBusybox } from '../../agent/sandboxed-shell.ts'
import { DiagnosticLog } from '../../base/diagnostic-log.ts'
import type { FileSystem } from '../../base/file-system.ts'
import type { Scope } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { Tokens } from '../../base/tokens.ts'
import { isRecord } from '../../base/unknown.ts'
import { settledChoice, DiscoveryService } from '../../services/discovery/discovery-service.ts'
import { UNICODE_BUILD } from '../../services/discovery/reasons.ts'
import { SystemRegistry } from '../../services/discovery/registry.ts'
import { ProcessGate } from '../../services/escalation/process-gate.ts'
import { checkHealth } from '../../services/escalation/shell-probe.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import { SHELL_LABELS, type Shell } from '../../shared/shell.ts'
import { fail, info, ok, SETTINGS_ROW, warn, type Check } from './check.ts'
import { sandboxChecks } from './sandbox-check.ts'

/** Whether the settings name a shell that works on this machine. */
export async function shellChecks(scope: Scope): Promise<Check[]> {
  const settings = scope.get(SettingsService)
  const problems = settings.problems.map(({ reason }) =>
    (reason === settings.shellProblem ? fail : warn)(
      'settings',
      reason.en,
      `Correct it in ${SETTINGS_ROW}, or in cordis.patch.yml.`,
    ),
  )
  const [shell, encoding] = await Promise.all([chosenShell(scope), codePage(scope)])
  return [
    ...problems,
    ...shell,
    ...encoding,
    ...loginProfile(scope),
    info('log', `The diagnostic log is ${scope.get(DiagnosticLog).path}`),
  ]
}

async function chosenShell(scope: Scope): Promise<Check[]> {
  const { get } = scope
  const settings = get(SettingsService)
  const { dialect } = settings.current
  if (settings.shellProblem) return []
  if (dialect === 'host' || dialect === 'pwsh') {
    return [info('shell', `DSH's own shell tool is chosen. To switch, use ${SETTINGS_ROW}.`)]
  }
  const choice = await settledChoice(get(DiscoveryService), { ...settings.current, dialect })
  const other = dialect === 'auto' && get(Machine).isWindows ? findBusybox(scope) : undefined
  if (!choice.ok && choice.reason.code === 'no-bash' && other?.ok) return startChecks(scope, other.shell)
  const lookAround = `"dsh-shell-switch discover" lists what was found; choose in ${SETTINGS_ROW}.`
  const checks = choice.ok ? await startChecks(scope, choice.shell) : [fail('shell', choice.reason.en, lookAround)]
  if (!other) return checks
  if (!other.ok) return [...checks, info('busybox', `For a POSIX shell inside the sandbox: ${other.reason.en}`)]
  return [...checks.filter(({ id }) => id !== 'sandbox'), ...(await startChecks(scope, other.shell))]
}

async function startChecks(scope: Scope, shell: Shell): Promise<Check[]> {
  const health = await checkHealth(scope.get(ProcessGate), scope.get(Machine), shell)
  if (!health.ok) {
    return [
      fail(
        'shell',
        health.reason.en,
        `Start it yourself in a terminal. Reinstall it if it fails there too, or choose another in ${SETTINGS_ROW}.`,
      ),
    ]
  }
  const { kind, distribution, path } = shell
  const works = `${SHELL_LABELS[kind]} ${health.version} (${distribution ?? path}) answered in ${health.ms} ms.`
  const asciiOnly = warn(
    'unicode',
    'This BusyBox has no Unicode, so it refuses file names and arguments that are not ASCII.',
    `Set busyboxPath to the Unicode build: ${UNICODE_BUILD}`,
  )
  return [ok('shell', works), ...(shell.lacksUnicode ? [asciiOnly] : []), ...(await sandboxChecks(scope, shell))]
}

async function codePage({ get }: Scope): Promise<Check[]> {
  const { outputEncoding } = get(SettingsService).current
  if (outputEncoding !== 'auto')
    return [info('code-page', `Output that is not UTF-8 is read as ${outputEncoding}, as set.`)]
  if (!get(Machine).isWindows) return []
  const oem = await get(SystemRegistry).oemCodePage()
  return [
    oem
      ? ok('code-page', `Output that is not UTF-8 is read as ${oem}, Windows' OEM code page.`)
      : warn(
          'code-page',
          "Windows' OEM code page could not be read.",
          'Set outputEncoding to the page that "chcp" shows, such as cp936.',
        ),
  ]
}

function loginProfile({ get }: Scope): Check[] {
  const lines = get<FileSystem>(Tokens.fileSystem).read(get(DiagnosticLog).path)?.toString().split('\n') ?? []
  const fault = lines.map(logEntry).findLast(({ event }) => event === 'profile')
  if (!fault) return []
  const message = `The login profile's latest message, at ${String(fault.time)}: ${String(fault.message)}`
  return [
    warn('login-profile', message, 'Commands still run. If that is an error, correct the profile and restart DSH.'),
  ]
}

function logEntry(line: string): Record<string, unknown> {
  try {
    const entry: unknown = JSON.parse(line)
    return isRecord(entry) ? entry : {}
  } catch {
    // The last line is empty, and a crash can cut one short.
    return {}
  }
}
