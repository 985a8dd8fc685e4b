import type { ShellKind } from './kind.ts'
import { NO_START_UP_FILES } from './native.ts'

/** `--exec` keeps the login shell from expanding the script, and `env` finds bash wherever it is. */
const BASH_IN_ROOT = ['--cd', '/', '--exec', '/usr/bin/env', 'bash', ...NO_START_UP_FILES]

export const wsl: ShellKind = {
  language: 'bash',
  runtime: 'wsl',
  canBeConfined: false,
  alwaysLoadsProfile: true,
  convertsArguments: false,
  argv: ({ path, distribution }, script) => [
    path,
    ...(distribution ? ['--distribution', distribution] : []),
    ...BASH_IN_ROOT,
    '-c',
    script,
    'bash',
  ],
  environment: () => ({ WSL_UTF8: '1' }),
  essentials: 'This is Linux under WSL: `C:\\x` is `/mnt/c/x`, and Windows programs need their `.exe`.',
  guidance:
    'The file tools and `workdir` take both `C:\\x` and `/mnt/c/x`. Programs installed on Windows are not installed in the distribution. `wslpath` converts paths.',
}
