import type { Disposer } from '../../base/disposers.ts'
import { inject, perAgent } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import type { OutputLimits } from '../../host/limits.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import type { Shell } from '../../shared/shell.ts'
import { AgentCleanUps } from '../agent-clean-ups.ts'
import { kindOf } from '../kinds/kinds.ts'
import { PathService } from '../paths/path-service.ts'
import { CodePages } from './code-pages.ts'
import { CommandOutput } from './command-output.ts'
import { UTF8 } from './encoding-rules.ts'
import { spillFolders, sweepOrphanedSpillFiles, type SpillFile } from './spill-file.ts'

const MAX_SPILL_FILES = 200
const MAX_SPILLED_BYTES = 2 * 1024 ** 3

/** Makes one agent's command outputs, and bounds the spill files that they leave. */
@perAgent
export class Outputs {
  private readonly spilled: { file: SpillFile; forget: Disposer }[] = []
  private keeper: AgentCleanUps | undefined

  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(CodePages) private readonly codePages: CodePages,
    @inject(PathService) private readonly paths: PathService,
  ) {}

  /** Without `shell`, it is for DSH's own. */
  async open(limits: OutputLimits, shell?: Shell): Promise<CommandOutput> {
    const { outputEncoding } = this.settings.current
    const { oem = UTF8, ansi } = outputEncoding === 'auto' ? await this.codePages.read() : { oem: outputEncoding }
    const folders = spillFolders(this.machine.stateFolder)
    return new CommandOutput({
      codePages: [oem, ansi],
      limits,
      folders,
      spell: await this.spellingOf(shell, folders),
      onSpill: (file) => this.keep(file, folders),
    })
  }

  /** A path that both the shell and the file tools open as it is written. */
  private async spellingOf(shell: Shell | undefined, folders: string[]): Promise<(path: string) => string> {
    if (!shell || !this.machine.isWindows) return (path) => path
    const inShell = kindOf(shell).hasOwnFiles
      ? await Promise.all(folders.map((folder) => this.paths.toShell(shell, folder).catch(() => folder)))
      : folders
    return (path) => {
      const index = folders.findIndex((folder) => path.startsWith(folder))
      return `${inShell[index]}${path.slice(folders[index]?.length)}`.replaceAll('\\', '/')
    }
  }

  private keep(file: SpillFile, folders: string[]): void {
    if (!this.keeper) for (const folder of folders) void sweepOrphanedSpillFiles(folder)
    // A subagent's answer may name a file, so it lasts as long as the conversation that delegated the work.
    this.keeper ??= new AgentCleanUps(this.delegatorOf(this.agent))
    const { spilled } = this
    spilled.push({ file, forget: this.keeper.add(() => file.remove()) })
    while (
      spilled.length > MAX_SPILL_FILES ||
      spilled.reduce((sum, each) => sum + each.file.keptBytes, 0) > MAX_SPILLED_BYTES + file.keptBytes
    ) {
      // A command that still runs keeps its file, however old.
      const index = spilled.findIndex((each) => each.file.hasEnded && each.file !== file)
      if (index < 0) break
      const [oldest] = spilled.splice(index, 1)
      oldest?.forget()
      oldest?.file.remove()
    }
  }

  private delegatorOf(agent: HostAgent): HostAgent {
    const parent = agent.isSubagent && this.host.agents.find(({ id }) => id === agent.parentId)
    return parent ? this.delegatorOf(new HostAgent(this.host, parent)) : agent
  }
}
