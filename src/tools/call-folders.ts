import { inject, perAgent } from '../base/injection.ts'
import { Machine, pathKey } from '../base/machine.ts'
import { HostAgent } from '../host/agent.ts'
import type { SandboxPolicy } from '../host/types.ts'
import { EscalationService, type Permit } from '../services/escalation/escalation-service.ts'
import type { Shell } from '../shared/shell.ts'
import { DIRECTORY_MEMORY, mayInherit, notRunError, type DirectoryMemory } from '../shell/directory-memory.ts'
import { resolveDirectory, type Directory } from '../shell/paths/directory.ts'
import { PathService } from '../shell/paths/path-service.ts'
import type { TempFolder } from '../shell/paths/path-view.ts'
import type { PersistentTurn } from '../shell/plan.ts'
import { shellFor, type ToolSetup } from '../shell/tool-setup.ts'

export interface CallFolder {
  folder: Directory
  /** For an agent with a persistent shell. */
  turn?: PersistentTurn
  notes: string[]
}

/** Finds where a call runs. */
@perAgent
export class CallFolders {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(PathService) private readonly paths: PathService,
    @inject(DIRECTORY_MEMORY) private readonly memory: DirectoryMemory,
    @inject(EscalationService) private readonly escalation: EscalationService,
  ) {}

  /** Refuses, by throwing, where the command cannot run in the folder that the model expects. */
  async find(
    setup: ToolSetup,
    workdir: string | undefined,
    { policy, isEscalated }: Permit,
    signal: AbortSignal,
  ): Promise<CallFolder> {
    const { files } = this.machine
    const shell = shellFor(setup, policy?.mode)
    const base = await this.agent.currentDirectory(signal)
    const usual = (): Promise<Directory> =>
      resolveDirectory(this.paths, shell, base, workdir, this.tempFolder(shell, policy))
    if (!setup.persistent) return { folder: await usual(), notes: [] }
    const at = (folder: Directory, staysPut: boolean, ...notes: string[]): CallFolder => ({
      folder,
      turn: { base, staysPut },
      notes,
    })

    const last = workdir === undefined ? this.memory.read() : undefined
    if (!last) return at(await usual(), workdir === undefined)
    if (last.base !== base && !last.isUncertain)
      return at(await usual(), false, `the conversation's directory changed, so this started in ${base}`)

    // Only the shell can tell whether its folder exists: a sandbox has a /tmp of its own, and Windows has no /proc.
    const lastShell = shellFor(setup, last.mode)
    const onHost = await this.paths.toHost(lastShell, last.path).catch(() => last.path)
    // But without the workspace no sandbox can start, and this names the cause.
    if (!files.stat(onHost)) await usual()
    const isInherited = mayInherit(last, policy?.mode)
    if (isInherited && lastShell.path === shell.path) return at({ onHost, inShell: last.path }, true)
    const real = onHost && files.realPath(onHost)
    // The other shell of a pair goes on there. With wider rights only inside the workspace, whose files cross in any case.
    if (real && lastShell.path !== shell.path && !last.isUncertain && (isInherited || this.isInside(real, base)))
      return at({ onHost: real, inShell: real }, false)

    // The call neither goes there nor silently runs elsewhere.
    const fallback = await usual()
    if (real && real === files.realPath(fallback.onHost)) return at(fallback, false)
    if (isEscalated && !last.isUncertain)
      throw new Error(`an escalated call does not inherit the shell's directory (${last.path}); repeat it with workdir`)
    this.memory.write(undefined)
    throw notRunError(
      last.isUncertain
        ? `the shell's last directory is not known, so it starts anew in ${base}`
        : `the sandbox mode changed, so the shell starts anew in ${base} and not in ${last.path}`,
    )
  }

  /** Windows' sandbox names a conversation's private temp folder nowhere but in the command line that it makes. */
  tempFolder(shell: Shell, policy: SandboxPolicy | undefined): TempFolder {
    return async () => {
      const argv = (await this.escalation.confine(shell, [shell.path], policy))?.argv ?? []
      return argv.find((_, index) => argv[index - 1] === '--temp') ?? this.machine.temp
    }
  }

  private isInside(realPath: string, folder: string): boolean {
    const { machine } = this
    return pathKey(realPath, machine).startsWith(pathKey(machine.files.realPath(folder) ?? folder, machine))
  }
}
