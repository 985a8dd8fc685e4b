import { win32 } from 'node:path'
import type { Environment, Machine } from '../../base/machine.ts'
import type { Shell } from '../../shared/shell.ts'
import type { ShellKind } from './kind.ts'
import { nativeBash } from './native.ts'
import { CYGWIN_QUESTION, CygwinView } from '../paths/cygwin-view.ts'

const TOOLCHAINS = ['ucrt64', 'mingw64', 'clang64', 'clangarm64', 'mingw32']
/** What each runtime mounts by itself, under the install's root. */
const MSYS_MOUNTS = { '/bin': 'usr\\bin' }
const CYGWIN_MOUNTS = { '/usr/bin': 'bin', '/usr/lib': 'lib' }
const LINE_ENDINGS = '`sed -i` and awk turn CRLF into LF, so change CRLF files with the edit tool.'

/** From 1 on. Past SIGFPE and SIGKILL, Cygwin's numbers are BSD's and not Linux's. */
const CYGWIN_SIGNALS =
  'HUP INT QUIT ILL TRAP ABRT EMT FPE KILL BUS SEGV SYS PIPE ALRM TERM URG STOP TSTP CONT CHLD TTIN TTOU IO XCPU XFSZ VTALRM PROF WINCH PWR USR1 USR2'.split(
    ' ',
  )
const CORE_DUMPED = 0x80

const common: ShellKind = {
  ...nativeBash,
  canBeConfined: false,
  // Their login profile reads ~/.bashrc in any case.
  needsInteractiveLogin: false,
  killsFromInside: 'without-job-object',
  // The first process fills the shared mount table under a lock. If it dies there, each process that overlaps with it,
  // or with one of those, waits 15 seconds and then fails with `add_item … failed, errno 1`.
  hasFragileStart: true,
  signalIn(exitCode) {
    // Cygwin puts the signal in the second byte: 3840 is SIGTERM.
    const name = exitCode % 256 === 0 && CYGWIN_SIGNALS[((exitCode / 256) & ~CORE_DUMPED) - 1]
    return name ? `SIG${name}` : undefined
  },
}

export const msys2: ShellKind = {
  ...common,
  windows: 'msys',
  environment: (shell, machine) => launcherEnvironment(shell, machine, []),
  pathView: (shell, machine, ask) => new CygwinView(shell, machine, ask(CYGWIN_QUESTION), MSYS_MOUNTS),
  essentials: 'This is bash on Windows: write `C:\\x` as `C:/x` or `/c/x`.',
  guidance: `The file tools and \`workdir\` take \`/c/x\`, \`/tmp/x\` and \`~/x\` too. Windows programs get their arguments as written, but for real paths such as \`/c/x\`, which are converted. Inside a script or string for such a program, write \`C:/x\`. awk, and \`sed\` without \`-i\`, turn CRLF into LF.`,
}

export const gitBash: ShellKind = {
  ...msys2,
  environment(shell, machine) {
    const HOME = gitBashHome(machine)
    const PLINK_PROTOCOL = machine.variable('PLINK_PROTOCOL') ?? 'ssh'
    return { ...launcherEnvironment(shell, machine, [win32.join(HOME, 'bin')], true), HOME, PLINK_PROTOCOL }
  },
  pathView: (shell, machine, ask) => new CygwinView(shell, machine, ask(CYGWIN_QUESTION), MSYS_MOUNTS, gitBashHome),
}

export const cygwin: ShellKind = {
  ...common,
  windows: 'cygwin',
  pathView: (shell, machine, ask) => new CygwinView(shell, machine, ask(CYGWIN_QUESTION), CYGWIN_MOUNTS),
  environment: (shell, machine) => toolsEnvironment([win32.join(shell.root, 'bin')], machine),
  essentials: 'This is bash on Windows: write `C:\\x` as `C:/x` or `/cygdrive/c/x`.',
  guidance: `The file tools and \`workdir\` take Cygwin paths too. Windows programs do not: give them \`C:/x\` or \`$(cygpath -w path)\`. ${LINE_ENDINGS}`,
}

/** What Git's `bin\bash.exe` sets up. We start the real bash ourselves: it is quicker, and a kill then reaches it. */
function launcherEnvironment(shell: Shell, machine: Machine, ownFolders: string[], isGit = false): Environment {
  const installed = TOOLCHAINS.filter((name) => machine.files.list(win32.join(shell.root, name, 'bin'))?.length)
  const withGit = installed.filter((name) => machine.files.stat(win32.join(shell.root, name, 'bin', 'git.exe')))
  // Git has one toolchain, and an update to another leaves files behind in the old one.
  const usable = isGit && withGit.length > 0 ? withGit : installed
  const toolchain = usable.find((name) => name === machine.variable('MSYSTEM')?.toLowerCase()) ?? usable[0]
  const folders = [
    ...(toolchain ? [win32.join(shell.root, toolchain, 'bin')] : []),
    win32.join(shell.root, 'usr', 'bin'),
    ...ownFolders,
  ]
  return { ...toolsEnvironment(folders, machine), MSYSTEM: toolchain?.toUpperCase() ?? 'MSYS' }
}

function toolsEnvironment(folders: string[], machine: Machine): Environment {
  return {
    PATH: withFoldersFirst(folders, machine),
    // GNU tar would take the C of C:/a.tar for a host.
    TAR_OPTIONS: machine.variable('TAR_OPTIONS') ?? '--force-local',
  }
}

/** As Git's launcher picks it. In a company that is often a network drive, with the user's .gitconfig and .ssh. */
function gitBashHome(machine: Machine): string {
  const chosen = machine.variable('HOME')
  const homePath = machine.variable('HOMEPATH')
  if (chosen || !homePath) return chosen ?? machine.home
  const roaming = `${machine.variable('HOMEDRIVE') ?? ''}${homePath}`
  const isSystem32 = roaming.toLowerCase() === win32.join(machine.systemRoot, 'System32').toLowerCase()
  return !isSystem32 && machine.files.stat(roaming)?.isDirectory ? roaming : machine.home
}

/** First, so that `find` and `sort` are not System32's. */
function withFoldersFirst(folders: string[], machine: Machine): string {
  const entries = [...folders, ...(machine.variable('PATH') ?? '').split(';')].map((entry) => entry.replaceAll('"', ''))
  const keys = entries.map((entry) => win32.join(entry, '.').toLowerCase().replace(/\\$/, ''))
  return entries.filter((entry, index) => entry && keys.indexOf(keys[index] ?? '') === index).join(';')
}
