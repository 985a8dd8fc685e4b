import { win32 } from 'node:path'
import { inject, injectable } from 'tsyringe'
import type { FileSystem } from '../system/file-system.ts'
import { isFullPath } from '../system/full-path.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'
import type { ShellSource } from './candidate.ts'

/** A file or folder that may lead to a bash. */
export interface Lead {
  path: string
  source: ShellSource
}

/** Searched after PATH, which is short when a desktop starts DSH. */
const POSIX_FOLDERS = ['/bin', '/usr/bin', '/usr/local/bin']

/** The leads that files alone give. */
@injectable()
export class Places {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
  ) {}

  posixLeads(name: 'bash' | 'zsh'): Lead[] {
    const usual = POSIX_FOLDERS.map((folder) => `${folder}/${name}`)
    return [...leads('PATH', this.onPath(name)), ...leads('known-folder', this.existing(usual))]
  }

  windowsLeads(): Lead[] {
    const variable = (name: string): string | undefined => this.machine.variable(name)
    const drive = `${variable('SystemDrive') ?? 'C:'}\\`
    const programFolders = [
      ...['ProgramW6432', 'ProgramFiles', 'ProgramFiles(x86)'].map(variable),
      ...under([drive], 'Program Files'),
      ...under([variable('LOCALAPPDATA')], 'Programs'),
    ]
    const scoops = [
      variable('SCOOP'),
      variable('SCOOP_GLOBAL'),
      ...under([this.machine.home, variable('ProgramData')], 'scoop'),
    ]
    // Chocolatey installs into `tools`.
    const tops = [drive, ...under([drive], 'tools')]
    const found = (source: ShellSource, ...paths: string[][]): Lead[] => leads(source, this.existing(paths.flat()))
    return [
      ...leads('git', this.onPath('git.exe')),
      ...found('known-folder', under(programFolders, 'Git')),
      ...found('scoop', under([variable('GIT_INSTALL_ROOT')], '.'), under(scoops, 'apps\\git\\current')),
      ...found('msys2', under(tops, 'msys64'), under(scoops, 'apps\\msys2\\current')),
      ...found('cygwin', under(tops, 'cygwin64'), under(tops, 'cygwin')),
      ...leads('PATH', this.onPath('bash.exe')),
      ...found('github-desktop', this.gitHubDesktopGits()),
    ]
  }

  /** A relative entry depends on the workspace, and a share that is offline would block DSH for many seconds. */
  private onPath(fileName: string): string[] {
    const { machine } = this
    const folders = (machine.variable('PATH') ?? '')
      .split(machine.path.delimiter)
      .map((entry) => (machine.isWindows ? entry.replaceAll('"', '').trim() : entry))
      .filter((entry) => isFullPath(entry, machine) && !(machine.isWindows && /^[\\/]/.test(entry)))
    return this.existing(folders.map((folder) => machine.path.join(folder, fileName)))
  }

  /** Newest first. */
  private gitHubDesktopGits(): string[] {
    return under([this.machine.variable('LOCALAPPDATA')], 'GitHubDesktop').flatMap((folder) =>
      (this.files.list(folder) ?? [])
        .filter((name) => name.startsWith('app-'))
        .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
        .map((name) => win32.join(folder, name, 'resources\\app\\git')),
    )
  }

  private existing(paths: string[]): string[] {
    return [...new Set(paths)].filter((path) => isFullPath(path, this.machine) && this.files.stat(path))
  }
}

function leads(source: ShellSource, paths: string[]): Lead[] {
  return paths.map((path) => ({ path, source }))
}

function under(folders: (string | undefined)[], name: string): string[] {
  return folders.flatMap((folder) => (folder ? [win32.join(folder, name)] : []))
}
