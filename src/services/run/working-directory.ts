import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import type { Shell } from '../../shared/shell.ts'
import { PathService } from '../paths/path-service.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import type { FileSystem } from '../system/file-system.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'

export interface Directory {
  /** As the operating system spells it. */
  onHost: string
  inShell: string
}

/** Finds the folder that one agent's command starts in. */
@injectable()
export class WorkingDirectory {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(PathService) private readonly paths: PathService,
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
  ) {}

  async resolve(shell: Shell | undefined, workdir: string | undefined, signal: AbortSignal): Promise<Directory> {
    const base = await this.agent.currentDirectory(signal)
    if (workdir === undefined) {
      if (this.isUsable(shell, base)) return this.spelled(shell, base)
      throw new Error(`the working directory ${base} no longer exists; pass an existing folder as workdir`)
    }
    // As written first: a real name may hold quotes or end in a space.
    const asTyped = workdir.trim().replace(/^(["'])(.*)\1$/s, '$2')
    for (const spelling of new Set([workdir, asTyped])) {
      const path = await this.absolute(shell, spelling, base)
      if (this.isUsable(shell, path)) return this.spelled(shell, path)
    }
    const path = await this.absolute(shell, asTyped, base)
    const fault = this.files.stat(path) ? 'is not a directory' : 'does not exist'
    throw new Error(`workdir ${JSON.stringify(workdir)}${path === workdir ? '' : ` (${path})`} ${fault}`)
  }

  /** A persistent shell's `$PWD`, unless that folder is gone. */
  async ofShell(shell: Shell, inShell: string): Promise<Directory | undefined> {
    const onHost = await this.paths.toHost(shell, inShell).catch(() => undefined)
    return onHost && this.isUsable(shell, onHost) ? { onHost, inShell } : undefined
  }

  isSame(one: Directory, other: Directory): boolean {
    const real = ({ onHost }: Directory): string => this.files.realPath(onHost) ?? onHost
    return real(one) === real(other)
  }

  private async absolute(shell: Shell | undefined, path: string, base: string): Promise<string> {
    const isNative = !shell || SHELL_KINDS[shell.kind].runtime === 'native'
    const onHost = isNative ? path.replace(/^~(?=$|\/)/, () => this.machine.home) : await this.paths.toHost(shell, path)
    return this.machine.path.resolve(base, onHost)
  }

  private async spelled(shell: Shell | undefined, onHost: string): Promise<Directory> {
    // Cygwin's `cd` takes a Windows path as it is, and knows its own mounts best.
    return { onHost, inShell: shell?.kind === 'wsl' ? await this.paths.toShell(shell, onHost) : onHost }
  }

  /** A distribution's own folders are left to its `cd`: Windows sees them only while it is running, and then slowly. */
  private isUsable(shell: Shell | undefined, path: string): boolean {
    return (shell?.kind === 'wsl' && path.startsWith('\\\\')) || (this.files.stat(path)?.isDirectory ?? false)
  }
}
