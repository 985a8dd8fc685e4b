import { homedir, tmpdir } from 'node:os'
import { join, posix, resolve, win32, type PlatformPath } from 'node:path'
import { ROW_ID } from '../shared/names.ts'
import type { Clock } from './clock.ts'
import type { FileSystem } from './file-system.ts'
import { inject, perPlugin } from './injection.ts'
import { Tokens } from './tokens.ts'

export type Environment = Readonly<Record<string, string | undefined>>

/** The injected platform, environment, files and clock, read by that platform's rules. */
@perPlugin
export class Machine {
  readonly isWindows: boolean
  readonly path: PlatformPath

  constructor(
    @inject(Tokens.platform) readonly platform: NodeJS.Platform,
    @inject(Tokens.environment) readonly environment: Environment,
    @inject(Tokens.fileSystem) readonly files: FileSystem,
    @inject(Tokens.clock) readonly clock: Clock,
  ) {
    this.isWindows = platform === 'win32'
    this.path = this.isWindows ? win32 : posix
  }

  /** An empty variable counts as unset. Windows ignores the case of the name. */
  variable(name: string): string | undefined {
    const exact = this.environment[name]
    if (exact !== undefined || !this.isWindows) return exact || undefined
    const spelling = Object.keys(this.environment).find((key) => key.toUpperCase() === name.toUpperCase())
    return spelling === undefined ? undefined : this.environment[spelling] || undefined
  }

  get home(): string {
    return this.variable(this.isWindows ? 'USERPROFILE' : 'HOME') ?? homedir()
  }

  get temp(): string {
    return (this.isWindows ? (this.variable('TEMP') ?? this.variable('TMP')) : this.variable('TMPDIR')) ?? tmpdir()
  }

  get systemRoot(): string {
    return this.variable('SystemRoot') ?? 'C:\\Windows'
  }

  get dshHome(): string {
    const chosen = this.variable('DSH_HOME')
    return chosen?.trim() ? resolve(chosen.replace(/^~(?=$|[\\/])/, () => this.home)) : join(this.home, '.dsh')
  }

  /** Holds everything that the plugin stores, but for settings and spill files. */
  get stateFolder(): string {
    return join(this.dshHome, ROW_ID)
  }

  /** System programs are never looked up on PATH, which a workspace can influence. */
  systemProgram(fileName: string): string {
    return win32.join(this.systemRoot, 'System32', fileName)
  }
}

/** Stricter than `isAbsolute`: on Windows, `\bin` still depends on the current drive. */
export function isFullPath(path: string, machine: Machine): boolean {
  return machine.isWindows ? /^(?:[a-z]:[\\/]|[\\/]{2}[^\\/]+[\\/]+[^\\/])/i.test(path) : path.startsWith('/')
}

/** The same text for every spelling of one path, short of links. It ends in a separator, so a folder's is a prefix. */
export function pathKey(path: string, machine: Machine): string {
  const key = machine.path.join(path, machine.path.sep)
  return machine.isWindows ? key.toLowerCase() : key
}

/** DSH's own rule for the variables that no child process gets. */
export function isScrubbed(name: string): boolean {
  return /KEY|PASSWORD|SECRET|TOKEN|^DSH_/i.test(name)
}
