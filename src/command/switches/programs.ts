import { programOf } from '../words.ts'

/** To these `/c` is a switch and not a drive, as it is to batch files and to everything under SystemRoot. */
export const TAKE_SWITCHES =
  'start cl csc devenv dotnet dumpbin editbin iscc lib makensis msbuild nmake signtool vstest.console'.split(' ')

/** Most of the paths that these are given are on another computer. */
export const REMOTE_PROGRAMS =
  'docker docker-compose podman podman-compose nerdctl kubectl oc helm minikube adb wsl'.split(' ')

/** One of the arguments of these is a pattern or a message, however much it looks like a path. */
export const TAKE_PATTERNS = 'git rg ag ack fd'.split(' ')

/** They come with the shell, get their arguments as they are, and start no other program. */
const UNIX_TOOLS = new Set(
  `awk base64 basename cat chmod cmp comm cp cut cygpath date dd df diff dirname du egrep expr fgrep file gawk grep gzip
  head killall ln ls md5sum mkdir mktemp mv od paste pkill ps readlink realpath rm rmdir sed seq sha256sum sleep sort stat
  tac tail tar tee touch tr uname uniq wc xxd`.split(/\s+/),
)

export function isUnixTool(name: string): boolean {
  return UNIX_TOOLS.has(name.replace(/^(\/usr)?\/bin\//, ''))
}

/** Whether the name may stand for a batch file or another program, or the program takes a line for cmd. */
export function needsFinding(name: string): boolean {
  return /^(cmd|python3?)$|\.(bat|cmd)$/.test(programOf(name)) || /[\\/][^\\/.]+$/.test(name)
}
