import { inject, injectable } from 'tsyringe'
import type { Reason } from '../../shared/reason.ts'
import type { ShellCheck } from '../../shared/shell.ts'
import type { FileSystem } from '../system/file-system.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'
import {
  gitWithoutBash,
  noRuntime,
  noShellInFolder,
  notExecutable,
  notFound,
  notThatShell,
  wslLauncher,
} from './reasons.ts'
import { ShellFiles, type Language } from './shell-files.ts'
import { bashFilesIn, describeBash, installRoot, isLauncher, shimTarget, startsWsl } from './windows-layout.ts'

/**
 * Goes from a full path, of a shell or of something that stands for one, to the program to start. A link that works
 * is kept: Scoop's and Homebrew's outlive an upgrade, and their targets do not.
 */
@injectable()
export class ShellLocator {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
    @inject(ShellFiles) private readonly shellFiles: ShellFiles,
  ) {}

  locate(path: string, language: Language): ShellCheck {
    if (!this.machine.isWindows) return this.native(path, language)
    if (language !== 'bash') return refuse(notThatShell(path, language))
    const direct = this.windowsBash(path)
    if (direct.ok || direct.reason.code === 'wsl-launcher') return direct
    const target = shimTarget(path, this.files) ?? this.files.realPath(path)
    return target && target.toLowerCase() !== path.toLowerCase() ? this.windowsBash(target) : direct
  }

  private native(path: string, language: Language): ShellCheck {
    const info = this.files.stat(path)
    if (!info) return refuse(notFound(path))
    if (info.isDirectory) {
      const inside = [language, `bin/${language}`].map((file) => this.machine.path.join(path, file))
      const file = inside.find((each) => this.files.stat(each)?.isDirectory === false)
      return file ? this.native(file, language) : refuse(noShellInFolder(path, language))
    }
    if (!this.shellFiles.is(language, path)) return refuse(notThatShell(path, language))
    if (!info.isExecutable) return refuse(notExecutable(path))
    // Under the name sh, both shells change their language.
    const program = path.endsWith('/sh') ? (this.files.realPath(path) ?? path) : path
    return { ok: true, shell: { kind: language, path: program, root: '/' } }
  }

  private windowsBash(path: string): ShellCheck {
    // Before the file is looked for, because the alias in WindowsApps cannot be opened.
    if (startsWsl(path)) return refuse(wslLauncher(path))
    const info = this.files.stat(path)
    if (!info) return this.files.stat(`${path}.exe`) ? this.windowsBash(`${path}.exe`) : refuse(notFound(path))
    const file = this.filesMeantBy(path, info.isDirectory).find((each) => this.shellFiles.is('bash', each))
    if (!file && info.isDirectory) return refuse(noShellInFolder(path, 'bash'))
    if (!file) return refuse(/\\git\.exe$/i.test(path) ? gitWithoutBash(path) : notThatShell(path, 'bash'))
    const shell = describeBash(this.inTrueCase(file), this.files)
    return shell ? { ok: true, shell } : refuse(noRuntime(file))
  }

  private filesMeantBy(path: string, isFolder: boolean): string[] {
    if (isFolder) return [...bashFilesIn(path), ...bashFilesIn(installRoot(path))]
    return isLauncher(path) ? [...bashFilesIn(installRoot(this.machine.path.dirname(path))), path] : [path]
  }

  private inTrueCase(path: string): string {
    const real = this.files.realPath(path)
    return real?.toLowerCase() === path.toLowerCase() ? real : path
  }
}

function refuse(reason: Reason): ShellCheck {
  return { ok: false, reason }
}
