import { DiagnosticLog } from '../../base/diagnostic-log.ts'
import type { DisposerStack } from '../../base/disposers.ts'
import { inject, perPlugin, type Feature } from '../../base/injection.ts'
import { messageOf } from '../../base/unknown.ts'
import { Host } from '../../host/host.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import { PathService } from '../../shell/paths/path-service.ts'
import { ValidationService } from '../validation/validation-service.ts'
import { DiscoveryService, settledChoice, type ShellSettings } from './discovery-service.ts'
import type { ShellDiscovery } from './shell-discovery.ts'

/** Offers discovery to other plugins as `ctx.shellDiscovery`. */
@perPlugin
export class DiscoveryProvider implements Feature {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(PathService) private readonly paths: PathService,
    @inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @inject(ValidationService) private readonly validation: ValidationService,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  attach(steps: DisposerStack): void {
    const { host, settings, paths, discovery, validation } = this
    // An agent that comes before the slow probes' answers gets what the files show.
    discovery.refresh().catch((error: unknown) => this.log.warn('discovery', `failed: ${messageOf(error)}`))
    if (settings.current.dialect === 'wsl') void discovery.wslDistributions()

    const service: ShellDiscovery = {
      list: () => discovery.list(),
      resolve: async () =>
        settings.shellProblem
          ? { ok: false, reason: settings.shellProblem }
          : settledChoice(discovery, wanted(settings)),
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
