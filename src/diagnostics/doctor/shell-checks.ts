import { chooseShell } from '../../agent/shell-choice.ts'
import { ShellChooser } from '../../agent/shell-chooser.ts'
import { DiagnosticLog } from '../../base/diagnostic-log.ts'
import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { isRecord } from '../../base/unknown.ts'
import { DiscoveryService, finishSearch } from '../../services/discovery/discovery-service.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import type { Check } from '../../shared/checks.ts'
import { FULL_ACCESS } from '../../shared/modes.ts'
import { COMMAND_LINE } from '../../shared/names.ts'
import { SHELL_LABELS, type Shell } from '../../shared/shell.ts'
import { GATE, type Gate } from '../../shell/gate.ts'
import { CodePages } from '../../shell/output/code-pages.ts'
import { ShellProbe } from '../../shell/shell-probe.ts'
import { correctSetting, fail, info, ok, ROW, warn, words } from './check.ts'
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
      (reason === settings.shellProblem ? fail : warn)('settings', reason, correctSetting),
    )
    const [shell, encoding] = await Promise.all([this.chosenShell(), this.codePage()])
    return [
      ...problems,
      ...shell,
      ...encoding,
      ...this.loginProfile(),
      info('log', words(`The diagnostic log is ${this.log.path}`, `诊断日志位于 ${this.log.path}`)),
    ]
  }

  private async chosenShell(): Promise<Check[]> {
    const { settings } = this
    const { dialect } = settings.current
    if (settings.shellProblem) return []
    if (dialect === 'host' || dialect === 'pwsh') {
      return [
        info(
          'shell',
          words(
            `DSH's own shell tool is chosen. To switch, use ${ROW.en}.`,
            `当前选择的是 DSH 自带的工具。如需切换，请前往${ROW.zh}。`,
          ),
        ),
      ]
    }
    await finishSearch(this.discovery, dialect)
    const facts = this.chooser.facts({ mode: FULL_ACCESS })
    const { choice, unconfined } = chooseShell(facts)
    const lookAround = words(
      `"${COMMAND_LINE} discover" lists what was found; choose in ${ROW.en}.`,
      `"${COMMAND_LINE} discover" 会列出找到的 shell；请在${ROW.zh}中选择。`,
    )
    const checks = choice.ok
      ? await this.startChecks(unconfined ?? choice.shell)
      : [fail('shell', choice.reason, lookAround)]
    const { busybox } = facts
    if (!busybox || (busybox === choice && !unconfined)) return checks
    if (!busybox.ok)
      return [
        ...checks,
        info(
          'busybox',
          words(
            `For a POSIX shell inside the sandbox: ${busybox.reason.en}`,
            `如需在沙箱内使用 POSIX shell：${busybox.reason.zh}`,
          ),
        ),
      ]
    return [...checks.filter(({ id }) => id !== 'sandbox'), ...(await this.startChecks(busybox.shell))]
  }

  private async startChecks(shell: Shell): Promise<Check[]> {
    const health = await this.probe.checkHealth(shell)
    if (!health.ok) {
      return [
        fail(
          'shell',
          health.reason,
          words(
            `Start it yourself in a terminal. Reinstall it if it fails there too, or choose another in ${ROW.en}.`,
            `请在终端中手动启动它。如果同样失败，请重新安装，或在${ROW.zh}中另选一个。`,
          ),
        ),
      ]
    }
    const { kind, distribution, path } = shell
    const works = words(
      `${SHELL_LABELS[kind]} ${health.version} (${distribution ?? path}) answered in ${health.ms} ms.`,
      `${SHELL_LABELS[kind]} ${health.version} (${distribution ?? path}) 已响应，用时 ${health.ms} 毫秒。`,
    )
    return [ok('shell', works), ...(await sandboxChecks(this.machine, this.gate, shell))]
  }

  private async codePage(): Promise<Check[]> {
    const { outputEncoding } = this.settings.current
    if (outputEncoding !== 'auto')
      return [
        info(
          'code-page',
          words(
            `Output that is not UTF-8 is read as ${outputEncoding}, as set.`,
            `按照设置，不是 UTF-8 的输出按 ${outputEncoding} 读取。`,
          ),
        ),
      ]
    if (!this.machine.isWindows) return []
    const oem = (await this.codePages.read()).oem
    return [
      oem
        ? ok(
            'code-page',
            words(
              `Output that is not UTF-8 is read as ${oem}, Windows' OEM code page.`,
              `不是 UTF-8 的输出按 Windows 的 OEM 代码页 ${oem} 读取。`,
            ),
          )
        : warn(
            'code-page',
            words("Windows' OEM code page could not be read.", '无法读取 Windows 的 OEM 代码页。'),
            words(
              'Set outputEncoding to the page that "chcp" shows, such as cp936.',
              '请把 outputEncoding 设为 "chcp" 显示的代码页，如 cp936。',
            ),
          ),
    ]
  }

  private loginProfile(): Check[] {
    const lines = this.machine.files.read(this.log.path)?.toString().split('\n') ?? []
    const fault = lines.map(logEntry).findLast(({ event }) => event === 'profile')
    if (!fault) return []
    const message = words(
      `The login profile's latest message, at ${String(fault.time)}: ${String(fault.message)}`,
      `登录配置最近的消息（${String(fault.time)}）：${String(fault.message)}`,
    )
    return [
      warn(
        'login-profile',
        message,
        words(
          'Commands still run. If that is an error, correct the profile and restart DSH.',
          '命令仍可运行。如果这是错误，请改正登录配置并重启 DSH。',
        ),
      ),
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
