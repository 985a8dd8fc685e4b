import { createRequire } from 'node:module'
import { inject, injectable } from 'tsyringe'
import { PACKAGE_NAME } from '../../shared/names.ts'
import type { Reason } from '../../shared/reason.ts'
import type { Status } from '../../shared/routes.ts'
import { DecisionBoard } from '../decisions/decision-board.ts'
import { ShellPlanner } from '../decisions/shell-planner.ts'
import type { DiscoveryService } from '../discovery/discovery-service.ts'
import { HookCheck, type SilencedHook } from '../doctor/hook-check.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'

/** Everything that the settings row and `doctor --url` show of the running plugin. */
@injectable()
export class StatusService {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(ShellPlanner) private readonly planner: ShellPlanner,
    @inject(DecisionBoard) private readonly board: DecisionBoard,
    @inject(Tokens.discovery) private readonly discovery: DiscoveryService,
    @inject(HookCheck) private readonly hooks: HookCheck,
  ) {}

  async read(): Promise<Status> {
    // The forecast uses what is known now, so a search that is under way must end first.
    await (this.settings.current.dialect === 'wsl' ? this.discovery.wslDistributions() : this.discovery.list())
    const forecast = this.planner.forecast()
    const standsInForPwsh = this.machine.isWindows && forecast.shell !== undefined
    return {
      platform: this.machine.platform,
      version: pluginVersion(),
      forecast,
      settings: this.settings.current,
      problems: this.settings.problems,
      silencedHooks: standsInForPwsh ? (await this.hooks.silencedHooks()).map(hookWarning) : [],
      recent: this.board.recent,
    }
  }
}

function pluginVersion(): string {
  return (createRequire(import.meta.url)(`${PACKAGE_NAME}/package.json`) as { version: string }).version
}

function hookWarning({ file, matcher }: SilencedHook): Reason {
  return {
    code: 'silenced-hook',
    en: `A hook in ${file} matches "${matcher}", so it does not run for bash. Change its matcher to "${matcher}|bash".`,
    zh: `${file} 中有一个钩子匹配 "${matcher}"，因此不会对 bash 生效。请把它的 matcher 改为 "${matcher}|bash"。`,
  }
}
