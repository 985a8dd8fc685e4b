import { win32 } from 'node:path'
import type { Shell } from '../../shared/shell.ts'
import type { FileSystem } from '../system/file-system.ts'
import type { Environment, Machine } from '../system/machine.ts'
import type { ShellKind } from './kind.ts'
import { nativeBash } from './native.ts'

const TOOLCHAINS = ['ucrt64', 'mingw64', 'clang64', 'clangarm64', 'mingw32']
const LINE_ENDINGS = '`sed -i` and awk turn CRLF into LF, so change CRLF files with the edit tool.'

const common = { ...nativeBash, runtime: 'cygwin', canBeConfined: false } as const

/** Git Bash and MSYS2. */
export const msys: ShellKind = {
  ...common,
  convertsArguments: true,
  environment: launcherEnvironment,
  essentials: 'This is bash on Windows: write `C:\\x` as `/c/x` or `C:/x`, since unquoted backslashes are escapes.',
  guidance: `The file tools and \`workdir\` take \`/c/x\`, \`/tmp/x\` and \`~/x\` too. Windows programs run directly and switches such as \`cmd /c\` reach them; other arguments that start with \`/\` are converted to Windows paths unless you prefix the command with \`MSYS2_ARG_CONV_EXCL='*'\`. Inside a script or string for a Windows program, write \`C:/x\`. ${LINE_ENDINGS}`,
}

export const cygwin: ShellKind = {
  ...common,
  environment: (shell, machine) => ({ PATH: withFoldersFirst([win32.join(shell.root, 'bin')], machine) }),
  essentials:
    'This is bash on Windows: write `C:\\x` as `/cygdrive/c/x` or `C:/x`, since unquoted backslashes are escapes.',
  guidance: `The file tools and \`workdir\` take Cygwin paths too. Windows programs do not: give them \`C:/x\` or \`$(cygpath -w path)\`. ${LINE_ENDINGS}`,
}

/** What Git's `bin\bash.exe` sets up. We start the real bash ourselves: it is quicker, and a kill then reaches it. */
function launcherEnvironment(shell: Shell, machine: Machine, files: FileSystem): Environment {
  const installed = TOOLCHAINS.filter((name) => files.list(win32.join(shell.root, name, 'bin'))?.length)
  const toolchain = installed.find((name) => name === machine.variable('MSYSTEM')?.toLowerCase()) ?? installed[0]
  const isGit = shell.kind === 'git-bash'
  const home = gitBashHome(machine, files)
  const folders = [
    ...(toolchain ? [win32.join(shell.root, toolchain, 'bin')] : []),
    win32.join(shell.root, 'usr', 'bin'),
    ...(isGit ? [win32.join(home, 'bin')] : []),
  ]
  return {
    PATH: withFoldersFirst(folders, machine),
    MSYSTEM: toolchain?.toUpperCase() ?? 'MSYS',
    ...(isGit && { HOME: home, PLINK_PROTOCOL: machine.variable('PLINK_PROTOCOL') ?? 'ssh' }),
  }
}

/** As Git's launcher picks it. In a company that is often a network drive, with the user's .gitconfig and .ssh. */
export function gitBashHome(machine: Machine, files: FileSystem): string {
  const chosen = machine.variable('HOME')
  const homePath = machine.variable('HOMEPATH')
  if (chosen || !homePath) return chosen ?? machine.home
  const roaming = `${machine.variable('HOMEDRIVE') ?? ''}${homePath}`
  const isSystem32 = roaming.toLowerCase() === win32.join(machine.systemRoot, 'System32').toLowerCase()
  return !isSystem32 && files.stat(roaming)?.isDirectory ? roaming : machine.home
}

/** First, so that `find` and `sort` are not System32's. */
function withFoldersFirst(folders: string[], machine: Machine): string {
  const entries = [...folders, ...(machine.variable('PATH') ?? '').split(';')].map((entry) => entry.replaceAll('"', ''))
  const keys = entries.map((entry) => win32.join(entry, '.').toLowerCase().replace(/\\$/, ''))
  return entries.filter((entry, index) => entry && keys.indexOf(keys[index] ?? '') === index).join(';')
}
