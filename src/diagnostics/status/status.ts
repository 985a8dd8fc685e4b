import { Decisions } from '../../agent/decisions.ts'
import { rivalTool } from '../../agent/reasons.ts'
import { ShellChooser } from '../../agent/shell-chooser.ts'
import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { pluginVersion } from '../../base/version.ts'
import { DiscoveryService, finishSearch } from '../../services/discovery/discovery-service.ts'
import { ValidationService } from '../../services/validation/validation-service.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import type { Decision } from '../../shared/decision.ts'
import type { Reason } from '../../shared/reason.ts'
import type { Status } from '../../shared/routes.ts'
import { SETTING_KEYS } from '../../shared/settings.ts'
import type { Shell } from '../../shared/shell.ts'
import type { Words } from '../../shared/words.ts'
import { kindOf } from '../../shell/kinds/kinds.ts'
import { silencedHooks, type SilencedHook } from '../doctor/hook-check.ts'
import { ShellTest } from './shell-test.ts'

/** Everything that the settings row and `doctor --url` show of the running plugin. */
@perPlugin
export class StatusReader {
  /** Reading the hooks opens DSH's settings files, and on Windows DSH cannot replace a file while it is open. */
  private lastHooks: Promise<SilencedHook[]> = Promise.resolve([])

  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @inject(ValidationService) private readonly validation: ValidationService,
    @inject(ShellChooser) private readonly chooser: ShellChooser,
    @inject(ShellTest) private readonly test: ShellTest,
    @inject(Decisions) private readonly decisions: Decisions,
  ) {}

  async read({ keepHooks = false, tryShell = false } = {}): Promise<Status> {
    const { machine, settings } = this
    if (machine.isWindows && !keepHooks) this.lastHooks = silencedHooks(machine).catch(() => [])
    await finishSearch(this.discovery, settings.current.dialect)
    if (tryShell) await this.test.tryOnce(this.chooser.forecast())
    const decision = this.borneOut(this.chooser.forecast())
    const standsInForPwsh = machine.isWindows && decision.shell !== undefined
    return {
      platform: machine.platform,
      version: pluginVersion(),
      forecast: decision,
      isTried: this.test.hasTried(decision),
      source: decision.shell ? this.programSource(decision.shell) : null,
      settings: settings.current,
      chosen: SETTING_KEYS.filter((key) => settings.isChosenByUser(key)),
      problems: settings.problems,
      silencedHooks: standsInForPwsh ? (await this.lastHooks).map(hookWarning) : [],
      recent: this.decisions.recent,
    }
  }

  programSource(shell: Shell): Words {
    const isNamedBy = (path = ''): boolean => {
      const check = this.validation.checkPath(path, kindOf(shell).language.name)
      return check.ok && check.shell.path === shell.path
    }
    const { bashPath, busyboxPath } = this.settings.current
    if ([bashPath, busyboxPath].some(isNamedBy))
      return { en: 'The path comes from the settings.', zh: '路径来自设置。' }
    if (isNamedBy(this.machine.variable('DSH_GIT_BASH')))
      return { en: 'The path comes from the environment variable DSH_GIT_BASH.', zh: '路径来自环境变量 DSH_GIT_BASH。' }
    return { en: 'The program was found automatically.', zh: '程序是自动找到的。' }
  }

  /** Another plugin's tool, and a swap that fails, show only on a real agent. So the latest attempt has the last word. */
  private borneOut(expected: Decision): Decision {
    if (!expected.shell) return expected
    const rival = rivalTool(kindOf(expected.shell).toolName)
    const isSetBack = ({ reason }: Decision): boolean => reason.en === rival.en || reason.code === 'set-up-failed'
    const latest = this.decisions.recent.find((decision) => decision.shell || isSetBack(decision))
    return latest && isSetBack(latest) ? { placement: 'none', reason: latest.reason } : expected
  }
}

function hookWarning({ file, matcher }: SilencedHook): Reason {
  return {
    code: 'silenced-hook',
    en: `A hook in ${file} matches "${matcher}", so it does not run for bash. Change its matcher to "${matcher}|bash".`,
    zh: `${file} 中有一个钩子匹配 "${matcher}"，因此不会对 bash 生效。请把它的 matcher 改为 "${matcher}|bash"。`,
  }
}
