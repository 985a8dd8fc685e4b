// What models bring along from PowerShell, cmd and Linux.
import type { Hint } from './hint.ts'

export const HABITS: readonly Hint[] = [
  {
    command: />\s*\$null\b/i,
    output: /\$null: ambiguous redirect/i,
    advice: "`$null` is PowerShell's: write `/dev/null`, as in `2>/dev/null`",
  },
]
