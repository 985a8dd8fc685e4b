import { DecisionBoard } from '../agent/decision-board.ts'
import { forecast } from '../agent/shell-choice.ts'
import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { Tokens } from '../base/tokens.ts'
import { pluginVersion } from '../base/version.ts'
import { silencedHooks, type SilencedHook } from '../doctor/hook-check.ts'
import type { DiscoveryService } from '../services/discovery/discovery-service.ts'
import { SettingsService } from '../services/settings/settings-service.ts'
import type { Reason } from '../shared/reason.ts'
import type { Status } from '../shared/routes.ts'

/** Everything that the settings row and `doctor --url` show of the running plugin. */
export async function readStatus(scope: Scope): Promise<Status> {
  const { get } = scope
  const machine = get(Machine)
  const settings = get(SettingsService)
  const discovery = get<DiscoveryService>(Tokens.discovery)
  // The forecast uses what is known now, so a search that is under way must end first.
  await (settings.current.dialect === 'wsl' ? discovery.wslDistributions() : discovery.list())
  const decision = forecast(scope)
  const standsInForPwsh = machine.isWindows && decision.shell !== undefined
  return {
    platform: machine.platform,
    version: pluginVersion(),
    forecast: decision,
    settings: settings.current,
    problems: settings.problems,
    silencedHooks: standsInForPwsh ? (await silencedHooks(scope)).map(hookWarning) : [],
    recent: get(DecisionBoard).recent,
  }
}

function hookWarning({ file, matcher }: SilencedHook): Reason {
  return {
    code: 'silenced-hook',
    en: `A hook in ${file} matches "${matcher}", so it does not run for bash. Change its matcher to "${matcher}|bash".`,
    zh: `${file} 中有一个钩子匹配 "${matcher}"，因此不会对 bash 生效。请把它的 matcher 改为 "${matcher}|bash"。`,
  }
}
