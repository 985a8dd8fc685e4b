import { injectable } from 'tsyringe'
import { inject } from '../../base/injection.ts'
import { isFullPath, Machine, pathKey } from '../../base/machine.ts'
import type { Shell, ShellCheck } from '../../shared/shell.ts'
import { kindOf } from '../../shell/kinds/kinds.ts'
import { LANGUAGES, type LanguageName } from '../../shell/kinds/language.ts'
import { checkArguments, checkInputArguments, type CommandArguments, type InputArguments } from './arguments.ts'
import { locateShell } from './locate.ts'
import { cleanPastedPath } from './pasted-path.ts'
import { anotherShellNow, controlCharacter, emptyPath, MAX_PATH_LENGTH, notFullPath, pathTooLong } from './reasons.ts'

/** Enough for the version that follows a shell's name in its file. */
const VERSION_LENGTH = 16

/** Checks what comes from outside: a shell's path and file, and the arguments of a call. */
@injectable()
export class ValidationService {
  private readonly verdicts = new Map<string, string | undefined>()

  constructor(@inject(Machine) private readonly machine: Machine) {}

  /** Finds the shell that a person means by this text. Reads files only. */
  checkPath(pastedText: string, languageName: LanguageName = 'bash'): ShellCheck {
    const { machine } = this
    if (pastedText.length > MAX_PATH_LENGTH) return { ok: false, reason: pathTooLong }
    // A real name can hold a dollar sign or a percent sign.
    const isExact = isFullPath(pastedText, machine) && !/^\\\\\?|\s$/.test(pastedText) && machine.files.stat(pastedText)
    const path = isExact ? pastedText : cleanPastedPath(pastedText, machine)
    if (!path) return { ok: false, reason: emptyPath }
    if (/\p{Cc}/u.test(path)) return { ok: false, reason: controlCharacter(path) }
    if (!isFullPath(path, machine)) {
      const example = machine.isWindows ? 'C:\\Program Files\\Git\\bin\\bash.exe' : `/bin/${languageName}`
      return { ok: false, reason: notFullPath(path, example) }
    }
    const language = LANGUAGES[languageName]
    return locateShell(machine.path.resolve(path), {
      machine,
      language,
      textAfter: (file, text) => this.textAfter(file, text),
    })
  }

  /** Checks again a shell that was chosen earlier. Reads files only. */
  recheck(shell: Shell): ShellCheck {
    const kind = kindOf(shell)
    const check = kind.check?.(shell, this.machine) ?? this.checkPath(shell.path, kind.language.name)
    if (!check.ok) return check
    const isSame =
      check.shell.kind === shell.kind && pathKey(check.shell.path, this.machine) === pathKey(shell.path, this.machine)
    return isSame ? check : { ok: false, reason: anotherShellNow(shell.path) }
  }

  /** Throws an error for the model. `parameters` names those that the tool has. */
  checkArguments(args: unknown, parameters: readonly string[]): CommandArguments {
    return checkArguments(args, parameters)
  }

  /** The same for `job_input`. */
  checkInput(args: unknown): InputArguments {
    return checkInputArguments(args)
  }

  /** Tells a shell by what its file holds. Running an unknown program to ask it would already be too late. */
  private textAfter(path: string, signature: string): string | undefined {
    const { files } = this.machine
    const info = files.stat(path)
    if (!info || info.isDirectory) return undefined
    const key = `${signature} ${info.identity}`
    // A file that could not be read is tried again: a virus scanner may only have been holding it.
    const content = this.verdicts.has(key) ? undefined : files.read(path)
    if (content) {
      const isScript = content.toString('latin1', 0, 2) === '#!' || files.isCompiled?.(path) === false
      const at = isScript ? -1 : content.indexOf(signature)
      const end = at + signature.length
      this.verdicts.set(key, at < 0 ? undefined : content.toString('latin1', end, end + VERSION_LENGTH))
    }
    return this.verdicts.get(key)
  }
}
