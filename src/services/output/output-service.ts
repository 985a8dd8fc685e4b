import { inject, injectable } from 'tsyringe'
import type { Disposer } from '../../host/types.ts'
import { Leftovers } from '../scope/leftovers.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { CodePage } from '../system/code-page.ts'
import { CommandOutput } from './command-output.ts'
import { sweepOrphanedSpillFiles, type SpillFile } from './spill-file.ts'

const MAX_SPILL_FILES = 32

/** Makes one agent's command outputs, and bounds the spill files that they leave. */
@injectable()
export class OutputService {
  private readonly spillRemovers: Disposer[] = []

  constructor(
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(CodePage) private readonly codePage: CodePage,
    @inject(Leftovers) private readonly leftovers: Leftovers,
  ) {}

  async open(): Promise<CommandOutput> {
    const { outputEncoding } = this.settings.current
    const encoding = outputEncoding === 'auto' ? await this.codePage.oem() : outputEncoding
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
