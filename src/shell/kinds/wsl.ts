import type { Machine } from '../../base/machine.ts'
import type { Reason } from '../../shared/reason.ts'
import type { Shell, ShellCheck } from '../../shared/shell.ts'
import type { ShellKind } from './kind.ts'
import { nativeBash, NO_START_UP_FILES } from './native.ts'
import { WSL_QUESTION, WslView } from '../paths/wsl-view.ts'

/** `--exec` keeps the login shell from expanding the script, and `env` finds bash wherever it is. */
const BASH_IN_ROOT = ['--cd', '/', '--exec', '/usr/bin/env', 'bash', ...NO_START_UP_FILES]

/** wsl.exe would read a leading dash as an option. */
const DISTRIBUTION_NAME = /^[^-\p{Cc}"\\/][^\p{Cc}"\\/]{0,254}$/u

export const wsl: ShellKind = {
  ...nativeBash,
  canBeConfined: false,
  alwaysLoadsProfile: true,
  hasOwnFiles: true,
  killsFromInside: 'always',
  check: checkWsl,
  pathView: (shell, _machine, ask) => new WslView(shell, ask(WSL_QUESTION)),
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

function checkWsl({ distribution }: Shell, machine: Machine): ShellCheck {
  const path = machine.systemProgram('wsl.exe')
  if (!machine.isWindows || !machine.files.stat(path)) return { ok: false, reason: noWsl }
  if (distribution && !DISTRIBUTION_NAME.test(distribution))
    return { ok: false, reason: badDistributionName(distribution) }
  return { ok: true, shell: { kind: 'wsl', path, root: '', ...(distribution && { distribution }) } }
}

const noWsl: Reason = {
  code: 'no-wsl',
  en: 'WSL is not installed. Run "wsl --install" in a terminal.',
  zh: '未安装 WSL。请在终端中运行 "wsl --install"。',
}

function badDistributionName(name: string): Reason {
  const shown = JSON.stringify(name.slice(0, 80))
  return {
    code: 'bad-distribution',
    en: `${shown} cannot be the name of a WSL distribution.`,
    zh: `${shown} 不是有效的 WSL 发行版名称。`,
  }
}
