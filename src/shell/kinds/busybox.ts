import { TOOLS_LIBRARY } from '../../command/applets/library.ts'
import { OWN_ON_LINUX } from '../../command/applets/table.ts'
import { fill, quote, readScripts } from '../../command/script.ts'
import type { Shell } from '../../shared/shell.ts'
import { fromDriveForm, joinWindows, remainderAfter } from '../paths/spelling.ts'
import ashFile from '../scripts/ash.sh'
import type { ShellKind } from './kind.ts'
import { LANGUAGES } from './language.ts'

const SCRIPTS = readScripts<'set_up_on_windows'>(ashFile)
/**
 * Where PATH has one of these, a build means that one and not BusyBox's small copy. Before the semicolon, the copy never
 * runs: its make takes `$(shell …)` and GNU's other functions for empty variables, and its ed, which has no
 * patterns, saves a file after a command has failed.
 */
const BUILD_TOOLS = 'make,ed;ar,link,strings'
/** `kill` ends a process with the signal's number in the top byte of its exit code. */
const SIGNALS: Record<number, string> = { 1: 'SIGHUP', 2: 'SIGINT', 3: 'SIGQUIT', 9: 'SIGKILL', 15: 'SIGTERM' }

const NOT_BASH = 'This is ash with bash syntax translated; extended globs are refused.'
const SMALL_TOOLS = "Its tools are BusyBox's: no gawk extensions, or `tr` on non-ASCII text."

export const busybox: ShellKind = {
  toolName: 'bash',
  language: LANGUAGES.busybox,
  canBeConfined: true,
  alwaysLoadsProfile: false,
  needsInteractiveLogin: false,
  argv: (shell, script) => [shell.path, 'ash', '-c', script, 'ash'],
  setUp: ({ path }) => `alias ${OWN_ON_LINUX.map((tool) => `${tool}=${quote(`${quote(path)} ${tool}`)}`).join(' ')}`,
  essentials: NOT_BASH,
  guidance: SMALL_TOOLS,
}

const onWindows: ShellKind = {
  ...busybox,
  windows: 'native',
  // Without -X it turns every backslash in the environment into a slash.
  argv: (shell, script) => [shell.path, 'ash', '-X', '-c', script, 'ash'],
  setUp: () => `${fill(SCRIPTS.set_up_on_windows)}\n${TOOLS_LIBRARY}`,
  environment: (_shell, machine) => ({
    BB_OVERRIDE_APPLETS: machine.variable('BB_OVERRIDE_APPLETS') ?? BUILD_TOOLS,
  }),
  pathView: (_shell, machine) => ({
    home: async () => machine.variable('HOME') ?? machine.home,
    async toWindows(path, temp) {
      const inTemp = remainderAfter('/tmp', path)
      if (inTemp !== undefined) return joinWindows((await temp?.()) ?? machine.temp, inTemp)
      // As for any Windows program, another `/x` is on the current drive.
      return fromDriveForm('/', path) ?? path
    },
    toPosix: async (path) => path.replaceAll('\\', '/'),
  }),
  signalIn: (exitCode) => SIGNALS[exitCode / 2 ** 24],
  guidance: `${SMALL_TOOLS} There is no perl or jq, and tar has no --transform, --sort, --owner or xz. Text tools but diff take CRLF for a line end. In the sandbox a child left running ends with the call, so start servers with run_in_background. Write \`C:\\x\` as \`C:/x\`. \`/tmp\` is mapped in arguments and redirects, not inside a program's code: there use \`$TMPDIR\`.`,
}

/** The Windows port is a program of its own. */
export function busyboxFor({ path }: Shell): ShellKind {
  return path.startsWith('/') ? busybox : onWindows
}
