import { inject, injectable } from 'tsyringe'
import { DiagnosticLog } from '../diagnostics/diagnostic-log.ts'
import type { Feature } from '../scope/feature.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { Tokens } from '../tokens.ts'
import { messageOf } from '../unknown.ts'
import type { DiscoveryService } from './discovery-service.ts'

/** Starts the slow probes at load. An agent that comes before their answers gets what the files show. */
@injectable()
export class FirstLook implements Feature {
  constructor(
    @inject(Tokens.discovery) private readonly discovery: DiscoveryService,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  attach(): void {
    this.discovery.refresh().catch((error: unknown) => this.log.warn('discovery', `failed: ${messageOf(error)}`))
    if (this.settings.current.dialect === 'wsl') void this.discovery.wslDistributions()
  }
}
