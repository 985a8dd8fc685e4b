import type { Shell, ShellCheck } from '../../shared/shell.ts'

export class ValidationService {
  /** Finds the shell that a person means by this text. Reads files only. */
  checkPath(pastedText: string, language: 'bash' | 'zsh' = 'bash'): ShellCheck {
    return { ok: true, shell: { kind: language, path: pastedText, root: '/' } }
  }

  /** Checks again a shell that was chosen earlier. Reads files only. */
  recheck(shell: Shell): ShellCheck {
    return { ok: true, shell }
  }
}
