import { inject, injectable } from 'tsyringe'
import { Host } from '../../host/host.ts'
import type { ShellCheck } from '../../shared/shell.ts'
import { PathService } from '../paths/path-service.ts'
import type { DisposerStack } from '../scope/disposers.ts'
import type { Feature } from '../scope/feature.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { Tokens } from '../tokens.ts'
import { messageOf } from '../unknown.ts'
import type { ValidationService } from '../validation/validation-service.ts'
import type { DiscoveryService, ShellChoice } from './discovery-service.ts'
import { settledChoice } from './settled-choice.ts'
import type { ShellDiscovery } from './shell-discovery.ts'

/** Offers discovery to other plugins as `ctx.shellDiscovery`. */
@injectable()
export class DiscoveryProvider implements Feature {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(Tokens.discovery) private readonly discovery: DiscoveryService,
    @inject(Tokens.validation) private readonly validation: ValidationService,
    @inject(PathService) private readonly paths: PathService,
  ) {}

  attach(steps: DisposerStack): void {
    const service: ShellDiscovery = {
      list: () => this.discovery.list(),
      resolve: () => this.resolve(),
      validate: async (path) => this.validation.checkPath(text(path)),
      refresh: () => this.discovery.refresh(),
      toHostPath: async (shell, path) => this.paths.toHost(shell, text(path)),
      toShellPath: async (shell, path) => this.paths.toShell(shell, text(path)),
    }
    // cordis withdraws it when the plugin unloads.
    this.host.ctx.provide('shellDiscovery', service)
    steps.push(this.discovery.changed.subscribe(() => this.announce()))
    let known = JSON.stringify(this.choice())
    steps.push(
      this.settings.changed.subscribe(() => {
        const before = known
        known = JSON.stringify(this.choice())
        if (known !== before) this.announce()
      }),
    )
  }

  private async resolve(): Promise<ShellCheck> {
    const reason = this.settings.shellProblem
    return reason ? { ok: false, reason } : settledChoice(this.discovery, this.choice())
  }

  private choice(): ShellChoice & { problem?: string } {
    const { dialect, bashPath, wslDistribution } = this.settings.current
    const problem = this.settings.shellProblem?.en
    return { dialect: dialect === 'host' || dialect === 'pwsh' ? 'auto' : dialect, bashPath, wslDistribution, problem }
  }

  /** Another plugin's listener must not keep our own from hearing of the change. */
  private announce(): void {
    try {
      this.host.ctx.emit('shell-discovery/change')
    } catch (error) {
      this.host.warn(`a listener for shell-discovery/change failed: ${messageOf(error)}`)
    }
  }
}

function text(path: unknown): string {
  if (typeof path !== 'string') throw new TypeError(`shellDiscovery: the path must be a string, not ${typeof path}`)
  return path
}
