import { Decisions } from '../../agent/decisions.ts'
import { rivalTool } from '../../agent/reasons.ts'
import { forecast } from '../../agent/shell-choice.ts'
import { perPlugin, type Scope } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { pluginVersion } from '../../base/version.ts'
import { silencedHooks, type SilencedHook } from '../doctor/hook-check.ts'
import { DiscoveryService } from '../../services/discovery/discovery-service.ts'
import { kindOf } from '../../shell/kinds/kinds.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import { ValidationService } from '../../services/validation/validation-service.ts'
import type { Decision } from '../../shared/decision.ts'
import type { Reason } from '../../shared/reason.ts'
import type { Status } from '../../shared/routes.ts'
import { SETTING_KEYS, type Dialect } from '../../shared/settings.ts'
import type { Shell } from '../../shared/shell.ts'
import type { Words } from '../../shared/words.ts'

/** Reading the hooks opens DSH's settings files, and on Windows DSH cannot replace a file while it is open. */
@perPlugin
class LastHooks {
  silenced: Promise<SilencedHook[]> = Promise.resolve([])
}

/** Everything that the settings row and `doctor --url` show of the running plugin. */
export async function readStatus(scope: Scope, keepHooks = false): Promise<Status> {
  const { get } = scope
  const machine = get(Machine)
  const settings = get(SettingsService)
  const hooks = get(LastHooks)
  if (machine.isWindows && !keepHooks) hooks.silenced = silencedHooks(scope).catch(() => [])
  await finishSearch(scope, settings.current.dialect)
  const decision = borneOut(scope, forecast(scope))
  const standsInForPwsh = machine.isWindows && decision.shell !== undefined
  return {
    platform: machine.platform,
    version: pluginVersion(),
    forecast: decision,
    source: decision.shell ? programSource(scope, decision.shell) : null,
    settings: settings.current,
    chosen: SETTING_KEYS.filter((key) => settings.isChosenByUser(key)),
    problems: settings.problems,
    silencedHooks: standsInForPwsh ? (await hooks.silenced).map(hookWarning) : [],
    recent: get(Decisions).recent,
  }
}

/** A choice uses what is known now, so a search that is under way must end first. */
export async function finishSearch({ get }: Scope, dialect: Dialect): Promise<void> {
  const discovery = get(DiscoveryService)
  await (dialect === 'wsl' ? discovery.wslDistributions() : discovery.list())
}

export function programSource({ get }: Scope, shell: Shell): Words {
  const isNamedBy = (path = ''): boolean => {
    const check = get(ValidationService).checkPath(path, kindOf(shell).language.name)
    return check.ok && check.shell.path === shell.path
  }
  const { bashPath, busyboxPath } = get(SettingsService).current
  if ([bashPath, busyboxPath].some(isNamedBy)) return { en: 'The path comes from the settings.', zh: '路径来自设置。' }
  if (isNamedBy(get(Machine).variable('DSH_GIT_BASH')))
    return { en: 'The path comes from the environment variable DSH_GIT_BASH.', zh: '路径来自环境变量 DSH_GIT_BASH。' }
  return { en: 'The program was found automatically.', zh: '程序是自动找到的。' }
}

/** Another plugin's tool, and a swap that fails, show only on a real agent. So the latest attempt has the last word. */
function borneOut({ get }: Scope, expected: Decision): Decision {
  if (!expected.shell) return expected
  const rival = rivalTool(kindOf(expected.shell).toolName)
  const isSetBack = ({ reason }: Decision): boolean => reason.en === rival.en || reason.code === 'set-up-failed'
  const latest = get(Decisions).recent.find((decision) => decision.shell || isSetBack(decision))
  return latest && isSetBack(latest) ? { placement: 'none', reason: latest.reason } : expected
}

function hookWarning({ file, matcher }: SilencedHook): Reason {
  return {
    code: 'silenced-hook',
    en: `A hook in ${file} matches "${matcher}", so it does not run for bash. Change its matcher to "${matcher}|bash".`,
    zh: `${file} 中有一个钩子匹配 "${matcher}"，因此不会对 bash 生效。请把它的 matcher 改为 "${matcher}|bash"。`,
  }
}
