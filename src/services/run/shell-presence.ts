import { isDeepStrictEqual } from 'node:util'
import { inject, injectable } from 'tsyringe'
import type { Offer } from '../shells/offer.ts'
import type { FileSystem } from '../system/file-system.ts'
import { Tokens } from '../tokens.ts'
import type { ValidationService } from '../validation/validation-service.ts'

/** Makes sure, before each of one agent's calls, that its shell is still the program that was checked. */
@injectable()
export class ShellPresence {
  private lastPassed: unknown

  constructor(
    @inject(Tokens.validation) private readonly validation: ValidationService,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
  ) {}

  confirm({ shell, onUnavailable }: Offer): void {
    // The full check looks at up to eight files on Windows, so it is repeated only when the program has changed.
    const seen = [shell, this.files.stat(shell.path)]
    if (isDeepStrictEqual(seen, this.lastPassed)) return
    const check = this.validation.recheck(shell)
    if (!check.ok) {
      onUnavailable(check.reason.en)
      throw new Error(`${check.reason.en} Nothing was run; DSH's own shell tool is available again.`)
    }
    this.lastPassed = seen
  }
}
