import { inject, injectable } from 'tsyringe'
import type { FileSystem } from '../system/file-system.ts'
import { Machine } from '../system/machine.ts'
import type { Programs } from '../system/programs.ts'
import type { Registry } from '../system/registry.ts'
import { Tokens } from '../tokens.ts'
import type { ShellSource } from './candidate.ts'
import type { Lead } from './places.ts'
import { Trust } from './trust.ts'

const TIMEOUT_MS = 10_000
const DOCKER_DISTRIBUTION = /^docker-desktop(?:-data)?$/i

const REGISTRY_LEADS: { key: string; name: string; source: ShellSource }[] = [
  { key: 'HKCU\\SOFTWARE\\GitForWindows', name: 'InstallPath', source: 'registry' },
  { key: 'HKLM\\SOFTWARE\\GitForWindows', name: 'InstallPath', source: 'registry' },
  { key: 'HKLM\\SOFTWARE\\WOW6432Node\\GitForWindows', name: 'InstallPath', source: 'registry' },
  { key: 'HKCU\\SOFTWARE\\Cygwin\\setup', name: 'rootdir', source: 'cygwin' },
  { key: 'HKLM\\SOFTWARE\\Cygwin\\setup', name: 'rootdir', source: 'cygwin' },
]

/** What only a Windows program can tell. */
@injectable()
export class SlowProbes {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
    @inject(Tokens.registry) private readonly registry: Registry,
    @inject(Tokens.programs) private readonly programs: Programs,
    @inject(Trust) private readonly trust: Trust,
  ) {}

  /** `gits` are those whose install the files do not show, such as a package manager's shim. */
  async leads(gits: string[]): Promise<Lead[]> {
    if (!this.machine.isWindows) return []
    const answers = await Promise.allSettled([
      ...gits.map(async (git) => ({ path: await this.execPath(git), source: 'git' as const })),
      ...REGISTRY_LEADS.map(async ({ key, name, source }) => ({
        path: (await this.registry.values(key))[name],
        source,
      })),
    ])
    return answers.flatMap((answer) =>
      answer.status === 'fulfilled' && answer.value.path ? [{ ...answer.value, path: answer.value.path }] : [],
    )
  }

  /** `undefined` if there is no WSL, or it gave no answer. */
  async wslDistributions(): Promise<string[] | undefined> {
    const wsl = this.machine.systemProgram('wsl.exe')
    if (!this.machine.isWindows || !this.files.stat(wsl)) return undefined
    // Without WSL_UTF8, every version prints UTF-16.
    const options = { timeoutMs: TIMEOUT_MS, env: { WSL_UTF8: undefined } }
    const { exitCode, stdout } = await this.programs.run([wsl, '-l', '-q'], options)
    if (exitCode !== 0) return exitCode === null ? undefined : []
    const names = stdout.toString('utf16le').split('\n')
    return names.map((name) => name.trim()).filter((name) => name && !DOCKER_DISTRIBUTION.test(name))
  }

  private async execPath(git: string): Promise<string | undefined> {
    if (this.trust.objection(git)) return undefined
    const options = { timeoutMs: TIMEOUT_MS, env: { GIT_EXEC_PATH: undefined } }
    const { exitCode, stdout } = await this.programs.run([git, '--exec-path'], options)
    return exitCode === 0 ? stdout.toString().trim() : undefined
  }
}
