import { inject, injectable } from 'tsyringe'
import type { FileSystem } from '../system/file-system.ts'
import { Tokens } from '../tokens.ts'

export type Language = 'bash' | 'zsh'

const SIGNATURES: Record<Language, string> = { bash: 'GNU bash', zsh: 'ZSH_VERSION' }

/** Tells a shell by what its file holds. Running an unknown program to ask it would already be too late. */
@injectable()
export class ShellFiles {
  private readonly verdicts = new Map<string, boolean>()

  constructor(@inject(Tokens.fileSystem) private readonly files: FileSystem) {}

  is(language: Language, path: string): boolean {
    const info = this.files.stat(path)
    if (!info || info.isDirectory) return false
    const key = `${language} ${info.identity}`
    const verdict = this.verdicts.get(key) ?? this.files.read(path)?.includes(SIGNATURES[language])
    // A file that could not be read is tried again: a virus scanner may only have been holding it.
    if (verdict !== undefined) this.verdicts.set(key, verdict)
    return verdict ?? false
  }
}
