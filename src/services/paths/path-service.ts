import type { Shell } from '../../shared/shell.ts'

export class PathService {
  /** The file that the shell means by `path`, as the operating system spells it. A relative path stays relative. */
  async toHost(_shell: Shell, path: string): Promise<string> {
    return path
  }

  /** An absolute path of the operating system, as the shell spells it. */
  async toShell(_shell: Shell, path: string): Promise<string> {
    return path
  }
}
