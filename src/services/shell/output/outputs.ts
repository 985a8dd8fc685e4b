import { inject } from 'tsyringe'
import type { Disposer } from '../../../base/disposers.ts'
import { perAgent } from '../../../base/injection.ts'
import { SystemRegistry } from '../../discovery/registry.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import { Leftovers } from '../leftovers.ts'
import { CommandOutput } from './command-output.ts'
import { sweepOrphanedSpillFiles, type SpillFile } from './spill-file.ts'

const MAX_SPILL_FILES = 32

/** Makes one agent's command outputs, and bounds the spill files that they leave. */
@perAgent
export class Outputs {
  private readonly spillRemovers: Disposer[] = []

  constructor(
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(SystemRegistry) private readonly registry: SystemRegistry,
    @inject(Leftovers) private readonly leftovers: Leftovers,
  ) {}

  async open(): Promise<CommandOutput> {
    const { outputEncoding } = this.settings.current
    const encoding = outputEncoding === 'auto' ? await this.registry.oemCodePage() : outputEncoding
    return new CommandOutput(encoding ?? 'utf8', (file) => this.keep(file))
  }

  private keep(file: SpillFile): void {
    if (this.spillRemovers.length === 0) void sweepOrphanedSpillFiles()
    const forget = this.leftovers.add(() => file.remove())
    this.spillRemovers.push(() => {
      forget()
      file.remove()
    })
    if (this.spillRemovers.length > MAX_SPILL_FILES) this.spillRemovers.shift()?.()
  }
}
