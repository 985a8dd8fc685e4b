import { inject, injectable } from 'tsyringe'
import type { Reason } from '../../shared/reason.ts'
import type { FileSystem } from '../system/file-system.ts'
import { isFullPath, pathKey } from '../system/full-path.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'
import { LIVE_WORKSPACES, type LiveWorkspaces } from './live-workspaces.ts'
import { untrusted } from './reasons.ts'

const POSIX_TEMP_FOLDERS = ['/tmp', '/var/tmp', '/dev/shm']
const IN_NODE_MODULES = /^.*?[\\/]node_modules(?=[\\/])/i

/** A confined command can write to workspaces and temp folders, so a program found there may be the model's own. */
@injectable()
export class Trust {
  private readonly folderKeys = new Map<string, string[]>()

  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
    @inject(LIVE_WORKSPACES, { isOptional: true }) private readonly live?: LiveWorkspaces,
  ) {}

  /** Why this program must be neither started nor picked, if there is a reason. */
  objection(program: string, workspace?: string): Reason | undefined {
    // Both spellings: a link inside a workspace can be pointed elsewhere after it was checked.
    const spellings = [program, this.files.realPath(program) ?? program]
    const keys = spellings.map((path) => pathKey(path, this.machine))
    const holdsProgram = (folder: string): boolean => this.contains(folder, keys)
    const workspaces = new Set([workspace ?? [], process.cwd(), this.live?.list() ?? []].flat())
    const folder =
      spellings.map((path) => IN_NODE_MODULES.exec(path)?.[0]).find(Boolean) ??
      this.tempFolders().find((each) => holdsProgram(each) && !this.isRoot(each)) ??
      [...workspaces].find((each) => holdsProgram(each) && !this.isTooWide(each))
    return folder === undefined ? undefined : untrusted(program, folder)
  }

  private tempFolders(): string[] {
    const { machine } = this
    const local = machine.variable('LOCALAPPDATA')
    const usual = machine.isWindows ? [`${machine.systemRoot}\\Temp`, local && `${local}\\Temp`] : POSIX_TEMP_FOLDERS
    return [machine.temp, machine.variable('TMP'), ...usual].filter((folder) => folder !== undefined)
  }

  /** DSH is often started in the home folder, where per-user installs are too. */
  private isTooWide(folder: string): boolean {
    return this.isRoot(folder) || this.contains(folder, this.keysOf(this.machine.home))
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
      const spellings = isFullPath(folder, this.machine) ? [folder, this.files.realPath(folder) ?? folder] : []
      keys = spellings.map((path) => pathKey(path, this.machine))
      this.folderKeys.set(folder, keys)
    }
    return keys
  }
}
