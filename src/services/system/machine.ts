import { homedir, tmpdir } from 'node:os'
import { posix, win32, type PlatformPath } from 'node:path'
import { inject, injectable } from 'tsyringe'
import { Tokens } from '../tokens.ts'

export type Environment = Readonly<Record<string, string | undefined>>

/** The injected platform and environment, read by that platform's rules. */
@injectable()
export class Machine {
  readonly isWindows: boolean
  readonly path: PlatformPath

  constructor(
    @inject(Tokens.platform) readonly platform: NodeJS.Platform,
    @inject(Tokens.environment) readonly environment: Environment,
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

  /** System programs are never looked up on PATH, which a workspace can influence. */
  systemProgram(fileName: string): string {
    return win32.join(this.systemRoot, 'System32', fileName)
  }
}
