import { chooseShell } from '../../agent/shell-choice.ts'
import { ShellChooser } from '../../agent/shell-chooser.ts'
import { DiagnosticLog } from '../../base/diagnostic-log.ts'
import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { isRecord } from '../../base/unknown.ts'
import { DiscoveryService, finishSearch } from '../../services/discovery/discovery-service.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import { FULL_ACCESS } from '../../shared/modes.ts'
import { SHELL_LABELS, type Shell } from '../../shared/shell.ts'
import { GATE, type Gate } from '../../shell/gate.ts'
import { CodePages } from '../../shell/output/code-pages.ts'
import { ShellProbe } from '../../shell/shell-probe.ts'
import { fail, info, ok, SETTINGS_ROW, warn, type Check } from './check.ts'
import { sandboxChecks } from './sandbox-check.ts'

/** Whether the settings name a shell that works on this machine. */
@perPlugin
export class ShellChecks {
  constructor(
    @inject(Machine) readonly machine: Machine,
    @inject(SettingsService) readonly settings: SettingsService,
    @inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @inject(ShellChooser) private readonly chooser: ShellChooser,
    @inject(ShellProbe) private readonly probe: ShellProbe,
    @inject(GATE) private readonly gate: Gate,
    @inject(CodePages) private readonly codePages: CodePages,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  async all(): Promise<Check[]> {
    const { settings } = this
    const problems = settings.problems.map(({ reason }) =>
      (reason === settings.shellProblem ? fail : warn)(
        'settings',
        reason.en,
        `Correct it in ${SETTINGS_ROW}, or in cordis.patch.yml.`,
      ),
    )
    const [shell, encoding] = await Promise.all([this.chosenShell(), this.codePage()])
    return [
      ...problems,
      ...shell,
      ...encoding,
      ...this.loginProfile(),
      info('log', `The diagnostic log is ${this.log.path}`),
    ]
  }

  private async chosenShell(): Promise<Check[]> {
    const { settings } = this
    const { dialect } = settings.current
    if (settings.shellProblem) return []
    if (dialect === 'host' || dialect === 'pwsh') {
      return [info('shell', `DSH's own shell tool is chosen. To switch, use ${SETTINGS_ROW}.`)]
    }
    await finishSearch(this.discovery, dialect)
    const facts = this.chooser.facts({ mode: FULL_ACCESS })
    const { choice, unconfined } = chooseShell(facts)
    const lookAround = `"dsh-shell-switch discover" lists what was found; choose in ${SETTINGS_ROW}.`
    const checks = choice.ok
      ? await this.startChecks(unconfined ?? choice.shell)
      : [fail('shell', choice.reason.en, lookAround)]
    const { busybox } = facts
    if (!busybox || (busybox === choice && !unconfined)) return checks
    if (!busybox.ok) return [...checks, info('busybox', `For a POSIX shell inside the sandbox: ${busybox.reason.en}`)]
    return [...checks.filter(({ id }) => id !== 'sandbox'), ...(await this.startChecks(busybox.shell))]
  }

  private async startChecks(shell: Shell): Promise<Check[]> {
    const health = await this.probe.checkHealth(shell)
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
    return [ok('shell', works), ...(await sandboxChecks(this.machine, this.gate, shell))]
  }

  private async codePage(): Promise<Check[]> {
    const { outputEncoding } = this.settings.current
    if (outputEncoding !== 'auto')
      return [info('code-page', `Output that is not UTF-8 is read as ${outputEncoding}, as set.`)]
    if (!this.machine.isWindows) return []
    const oem = (await this.codePages.read()).oem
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

  private loginProfile(): Check[] {
    const lines = this.machine.files.read(this.log.path)?.toString().split('\n') ?? []
    const fault = lines.map(logEntry).findLast(({ event }) => event === 'profile')
    if (!fault) return []
    const message = `The login profile's latest message, at ${String(fault.time)}: ${String(fault.message)}`
    return [
      warn('login-profile', message, 'Commands still run. If that is an error, correct the profile and restart DSH.'),
    ]
  }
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
