import { inject, perPlugin } from '../../base/injection.ts'
import { isFullPath, Machine, pathKey } from '../../base/machine.ts'
import { Host } from '../../host/host.ts'
import { writableFolders } from '../../host/permissions.ts'
import type { SandboxPolicy } from '../../host/types.ts'
import type { Reason } from '../../shared/reason.ts'
import { changedByAgent, untrusted } from './reasons.ts'

const POSIX_TEMP_FOLDERS = ['/tmp', '/var/tmp', '/dev/shm']
const IN_NODE_MODULES = /^.*?[\\/]node_modules(?=[\\/])/i

/** A confined command can write to workspaces and temp folders, so a program found there may be the model's own. */
@perPlugin
export class Trust {
  private readonly folderKeys = new Map<string, string[]>()
  /** Every workspace that an agent could write to while it was confined, also after that agent has ended. */
  private readonly exposed = new Set<string>()
  private readonly firstIdentities = new Map<string, string | undefined>()
  private readonly realPaths = new Map<string, string>()

  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Host) private readonly host: Host,
  ) {}

  /** Why this program must be neither started nor picked, if there is a reason. */
  objection(program: string, workspace?: string, identity?: string): Reason | undefined {
    const spellings = this.spellingsOf(program, identity)
    const keys = spellings.map((path) => pathKey(path, this.machine))
    const holdsProgram = (folder: string): boolean => this.contains(folder, keys)
    const workspaces = new Set([workspace ?? [], process.cwd(), this.host.workspaces].flat())
    const folder =
      spellings.map((path) => IN_NODE_MODULES.exec(path)?.[0]).find(Boolean) ??
      this.tempFolders().find((each) => holdsProgram(each) && !this.isRoot(each)) ??
      [...workspaces].find((each) => holdsProgram(each) && !this.isTooWide(each))
    return folder === undefined ? undefined : untrusted(program, folder)
  }

  /** The first identity noted for a program is the one that `tampering` compares with. */
  noteProgram(program: string): void {
    if (!this.firstIdentities.has(program))
      this.firstIdentities.set(program, this.machine.files.stat(program)?.identity)
  }

  notePolicy(policy: SandboxPolicy | undefined): void {
    for (const folder of writableFolders(policy)) this.exposed.add(folder)
  }

  /** Objects to a program that has changed where a confined agent could have changed it. */
  tampering(program: string, identity: string | undefined): Reason | undefined {
    if (this.firstIdentities.get(program) === undefined) this.firstIdentities.set(program, identity)
    const folder = this.firstIdentities.get(program) !== identity && this.exposedFolderOf([program])
    return folder ? changedByAgent(program, folder) : undefined
  }

  /** A folder that a confined agent could write to, and that holds one of these files. */
  exposedFolderOf(paths: string[]): string | undefined {
    const keys = paths.flatMap((path) => this.spellingsOf(path)).map((path) => pathKey(path, this.machine))
    return [...this.exposed].find((folder) => this.contains(folder, keys))
  }

  /** Both count: a link inside a workspace can be pointed elsewhere. With an `identity`, the link is followed only once. */
  private spellingsOf(path: string, identity?: string): string[] {
    const key = `${identity} ${path}`
    const real = this.realPaths.get(key) ?? this.machine.files.realPath(path) ?? path
    if (identity !== undefined) this.realPaths.set(key, real)
    return [path, real]
  }

  private tempFolders(): string[] {
    const { machine } = this
    const local = machine.variable('LOCALAPPDATA')
    const usual = machine.isWindows ? [`${machine.systemRoot}\\Temp`, local && `${local}\\Temp`] : POSIX_TEMP_FOLDERS
    return [machine.temp, machine.variable('TMP'), ...usual].filter((folder) => folder !== undefined)
  }

  /** DSH is often started in the home folder, where per-user installs are too, or from an elevated prompt in System32. */
  private isTooWide(folder: string): boolean {
    const { home, isWindows, systemRoot } = this.machine
    if (isWindows && this.contains(systemRoot, this.keysOf(folder))) return true
    return this.isRoot(folder) || this.contains(folder, this.keysOf(home))
  }

  private isRoot(folder: string): boolean {
    return this.machine.path.dirname(folder) === folder
  }

  private contains(folder: string, keys: string[]): boolean {
    return this.keysOf(folder).some((folderKey) => keys.some((key) => key.startsWith(folderKey)))
  }

  /** Remembered, because every new agent would otherwise resolve every other agent's workspace. */
  private keysOf(folder: string): string[] {
    let keys = this.folderKeys.get(folder)
    if (!keys) {
      const spellings = isFullPath(folder, this.machine) ? [folder, this.machine.files.realPath(folder) ?? folder] : []
      keys = spellings.map((path) => pathKey(path, this.machine))
      this.folderKeys.set(folder, keys)
    }
    return keys
  }
}
