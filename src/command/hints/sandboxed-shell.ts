// What fails only in BusyBox, or only in the Windows sandbox.
import type { Hint } from './hint.ts'

export const SANDBOXED_SHELL: readonly Hint[] = [
  {
    when: ({ isOnWindows, isConfined }) => isOnWindows && isConfined,
    output: /\bspawn(?:Sync)?\b[^\n]{0,300} EPERM\b/,
    advice:
      'this is the sandbox, in any shell: a confined Node cannot read a child process through a pipe. If the command is needed, repeat it with sandbox_permissions "danger-full-access" and a justification, or ask the user for Full access',
  },
  {
    when: ({ isOnWindows }) => isOnWindows,
    output: /can't (?:create|open|cd to)[a-z ]{0,12} '?\/tmp\b/,
    advice: 'BusyBox has no /tmp on Windows: write "$TMPDIR/name"',
  },
  {
    output: /^grep: [^\n]{0,30}(?:in|ex)clude[^\n]{0,200}\nBusyBox v/m,
    advice: "BusyBox's grep cannot filter by name: write `find . -name '*.ts' -exec grep -n pattern {} +`",
  },
]
