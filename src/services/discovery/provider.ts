import { DiagnosticLog } from '../../base/diagnostic-log.ts'
import type { Scope } from '../../base/injection.ts'
import { messageOf } from '../../base/unknown.ts'
import { Host } from '../../host/host.ts'
import { PathService } from '../../shell/paths/path-service.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import { ValidationService } from '../validation/validation-service.ts'
import { settledChoice, DiscoveryService, type ShellSettings } from './discovery-service.ts'
import type { ShellDiscovery } from './shell-discovery.ts'

/** Starts the slow probes at load. An agent that comes before their answers gets what the files show. */
export function searchAtLoad({ get }: Scope): void {
  const discovery = get(DiscoveryService)
  discovery.refresh().catch((error: unknown) => get(DiagnosticLog).warn('discovery', `failed: ${messageOf(error)}`))
  if (get(SettingsService).current.dialect === 'wsl') void discovery.wslDistributions()
}

/** Offers discovery to other plugins as `ctx.shellDiscovery`. */
export function provideDiscovery({ get, steps }: Scope): void {
  const [host, settings, paths] = [get(Host), get(SettingsService), get(PathService)]
  const discovery = get(DiscoveryService)
  const validation = get(ValidationService)
  const service: ShellDiscovery = {
    list: () => discovery.list(),
    resolve: async () =>
      settings.shellProblem ? { ok: false, reason: settings.shellProblem } : settledChoice(discovery, wanted(settings)),
    validate: async (path) => validation.checkPath(text(path)),
    refresh: () => discovery.refresh(),
    toHostPath: async (shell, path) => paths.toHost(shell, text(path)),
    toShellPath: async (shell, path) => paths.toShell(shell, text(path)),
  }
  host.provide('shellDiscovery', service)

  const announce = (): void => host.emit('shell-discovery/change')
  const summary = (): string => JSON.stringify([wanted(settings), settings.shellProblem])
  let known = summary()
  steps.push(discovery.changed.subscribe(announce))
  steps.push(
    settings.changed.subscribe(() => {
      const before = known
      known = summary()
      if (known !== before) announce()
    }),
  )
}

function wanted({ current }: SettingsService): ShellSettings {
  const { bashPath, busyboxPath, wslDistribution } = current
  const dialect = current.dialect === 'host' || current.dialect === 'pwsh' ? 'auto' : current.dialect
  return { dialect, bashPath, busyboxPath, wslDistribution }
}

function text(path: unknown): string {
  if (typeof path !== 'string') throw new TypeError(`shellDiscovery: the path must be a string, not ${typeof path}`)
  return path
}
