import { inject, injectable } from 'tsyringe'
import type { Shell, ShellCheck } from '../../shared/shell.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import type { FileSystem } from '../system/file-system.ts'
import { isFullPath, pathKey } from '../system/full-path.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'
import { checkArguments, type CommandArguments } from './arguments.ts'
import { cleanPastedPath } from './pasted-path.ts'
import * as reasons from './reasons.ts'
import { ShellLocator } from './shell-locator.ts'

/** wsl.exe would read a leading dash as an option. */
const DISTRIBUTION_NAME = /^[^-\p{Cc}"\\/][^\p{Cc}"\\/]{0,254}$/u

@injectable()
export class ValidationService {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
    @inject(ShellLocator) private readonly locator: ShellLocator,
  ) {}

  /** Finds the shell that a person means by this text. Reads files only. */
  checkPath(pastedText: string, language: 'bash' | 'zsh' = 'bash'): ShellCheck {
    if (pastedText.length > reasons.MAX_PATH_LENGTH) return { ok: false, reason: reasons.pathTooLong }
    // A real name can hold a dollar sign or a percent sign.
    const isExact =
      isFullPath(pastedText, this.machine) && !/^\\\\\?|\s$/.test(pastedText) && this.files.stat(pastedText)
    const path = isExact ? pastedText : cleanPastedPath(pastedText, this.machine)
    if (!path) return { ok: false, reason: reasons.emptyPath }
    if (/\p{Cc}/u.test(path)) return { ok: false, reason: reasons.controlCharacter(path) }
    if (!isFullPath(path, this.machine)) {
      const example = this.machine.isWindows ? 'C:\\Program Files\\Git\\bin\\bash.exe' : `/bin/${language}`
      return { ok: false, reason: reasons.notFullPath(path, example) }
    }
    return this.locator.locate(this.machine.path.resolve(path), language)
  }

  /** Checks again a shell that was chosen earlier. Reads files only. */
  recheck(shell: Shell): ShellCheck {
    const check =
      shell.kind === 'wsl' ? this.checkWsl(shell) : this.checkPath(shell.path, SHELL_KINDS[shell.kind].language)
    if (!check.ok) return check
    const isSame =
      check.shell.kind === shell.kind && pathKey(check.shell.path, this.machine) === pathKey(shell.path, this.machine)
    return isSame ? check : { ok: false, reason: reasons.anotherShellNow(shell.path) }
  }

  /** Throws an error for the model. `parameters` names those that the tool has. */
  checkArguments(args: unknown, parameters: readonly string[]): CommandArguments {
    return checkArguments(args, parameters)
  }

  private checkWsl({ distribution }: Shell): ShellCheck {
    const path = this.machine.systemProgram('wsl.exe')
    if (!this.machine.isWindows || !this.files.stat(path)) return { ok: false, reason: reasons.noWsl }
    if (distribution && !DISTRIBUTION_NAME.test(distribution)) {
      return { ok: false, reason: reasons.badDistributionName(distribution) }
    }
    return { ok: true, shell: { kind: 'wsl', path, root: '', ...(distribution && { distribution }) } }
  }
}
