import { inject, injectable } from 'tsyringe'
import { SHELL_LABELS, type Shell } from '../../shared/shell.ts'
import { DiagnosticLog } from '../diagnostics/diagnostic-log.ts'
import type { DiscoveryService } from '../discovery/discovery-service.ts'
import { settledChoice } from '../discovery/settled-choice.ts'
import { HealthService } from '../health/health-service.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import { CodePage } from '../system/code-page.ts'
import type { FileSystem } from '../system/file-system.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'
import { isRecord } from '../unknown.ts'
import { fail, info, ok, SETTINGS_ROW, warn, type Check } from './check.ts'

/** Whether the settings name a shell that works on this machine. */
@injectable()
export class ShellChecks {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(Tokens.discovery) private readonly discovery: DiscoveryService,
    @inject(HealthService) private readonly health: HealthService,
    @inject(CodePage) private readonly codePage: CodePage,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  async run(): Promise<Check[]> {
    const problems = this.settings.problems.map(({ reason }) =>
      (reason === this.settings.shellProblem ? fail : warn)(
        'settings',
        reason.en,
        `Correct it in ${SETTINGS_ROW}, or in cordis.patch.yml.`,
      ),
    )
    const [shell, encoding] = await Promise.all([this.shell(), this.encoding()])
    return [
      ...problems,
      ...shell,
      ...encoding,
      ...this.loginProfile(),
      info('log', `The diagnostic log is ${this.log.path}`),
    ]
  }

  private async shell(): Promise<Check[]> {
    const { dialect, bashPath, wslDistribution } = this.settings.current
    if (this.settings.shellProblem) return []
    if (dialect === 'host' || dialect === 'pwsh') {
      return [info('shell', `DSH's own shell tool is chosen. To switch, use ${SETTINGS_ROW}.`)]
    }
    const choice = await settledChoice(this.discovery, { dialect, bashPath, wslDistribution })
    if (!choice.ok) {
      return [
        fail('shell', choice.reason.en, `"dsh-shell-switch discover" lists what was found; choose in ${SETTINGS_ROW}.`),
      ]
    }
    const health = await this.health.check(choice.shell)
    if (!health.ok) {
      return [
        fail(
          'shell',
          health.reason.en,
          `Start it yourself in a terminal. Reinstall it if it fails there too, or choose another in ${SETTINGS_ROW}.`,
        ),
      ]
    }
    const { kind, distribution, path } = choice.shell
    const works = `${SHELL_LABELS[kind]} ${health.version} (${distribution ?? path}) answered in ${health.ms} ms.`
    return [ok('shell', works), ...sandboxNote(choice.shell)]
  }

  private async encoding(): Promise<Check[]> {
    const { outputEncoding } = this.settings.current
    if (outputEncoding !== 'auto')
      return [info('code-page', `Output that is not UTF-8 is read as ${outputEncoding}, as set.`)]
    if (!this.machine.isWindows) return []
    const oem = await this.codePage.oem()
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
    const lines = this.files.read(this.log.path)?.toString().split('\n') ?? []
    const fault = lines.map(logEntry).findLast(({ event }) => event === 'profile')
    if (!fault) return []
    const message = `The login profile's latest message, at ${String(fault.time)}: ${String(fault.message)}`
    return [
      warn('login-profile', message, 'Commands still run. If that is an error, correct the profile and restart DSH.'),
    ]
  }
}

function sandboxNote({ kind }: Shell): Check[] {
  if (SHELL_KINDS[kind].canBeConfined) return []
  const note = `${SHELL_LABELS[kind]} replaces PowerShell only under Full access. In DSH's Windows sandbox each call needs approval.`
  return [info('sandbox', note)]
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
