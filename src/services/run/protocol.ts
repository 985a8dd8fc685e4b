// What we say to a shell. docs/architecture.md describes the protocol.
import { randomUUID } from 'node:crypto'
import { quote } from '../command/quote.ts'
import type { ShellKind } from '../shells/kind.ts'

export type Language = ShellKind['language']

export const FRAME_VARIABLE = '__shell_switch_frame'
/** The shell leaves with this code, before it acknowledges, if it cannot enter the directory. */
export const NO_DIRECTORY_EXIT_CODE = 97

const RELAY = '__shell_switch_relay'
const LENGTH_DIGITS = 8
/** Rare in output, so a chunk seldom has to be held back as the possible start of a marker. */
const MARKER_LEAD = '\x1e'

export interface ShellRequest {
  /** As the shell spells it. Absent leaves the shell where it is. */
  directory?: string
  variables: Record<string, string>
  prelude: string
  text: string
  soleProgram?: string
  /** A lone builtin, which can leave no child behind. */
  startsNoProcess?: boolean
  /** Output descriptors that the command opens by name, which MSYS2 cannot do with Node's pipes. */
  relayed?: (1 | 2)[]
}

/** Random bytes that the shell prints to say where it has got to, followed by NUL-ended fields. */
export class Marker {
  private readonly nonce = randomUUID()
  readonly bytes = Buffer.from(MARKER_LEAD + this.nonce)

  /** A `printf` that makes one write. Its own text, should `set -x` show it, is not the marker. */
  print(...fields: string[]): string {
    return `builtin printf '\\036%s${'%s\\000'.repeat(fields.length)}' ${[this.nonce, ...fields].join(' ')}`
  }
}

/** Takes a set-up frame, waits for a request frame, runs its command and exits. One line, so that errors say "line 1". */
export function freshBootstrap(language: Language): string {
  const runFrame = `${readFrame(language)}; eval "$${FRAME_VARIABLE}"`
  return `${runFrame}; ${runFrame}; eval "$${commandVariable(language)}"`
}

/** With `completion`, the shell also prints its exit code as it leaves. */
export function freshRequest(
  language: Language,
  request: ShellRequest,
  acknowledgement: Marker,
  completion?: Marker,
): string {
  return frame([
    'exec </dev/null',
    request.directory !== undefined && `${enter(request.directory)} || exit ${NO_DIRECTORY_EXIT_CODE}`,
    // As in a shell that was started here and now.
    language === 'bash' ? 'unset OLDPWD; export OLDPWD' : 'OLDPWD=$PWD',
    'SECONDS=0',
    ...takeCommand(language, request),
    language === 'bash' && request.soleProgram !== undefined && execIfExternal(request.soleProgram),
    completion !== undefined && `trap ${quote(`${completion.print('$?')}; ${completion.print()} >&2`)} EXIT`,
    acknowledgement.print('"$$"'),
    `${acknowledgement.print()} >&2`,
    ...(request.relayed ?? []).map(relay),
  ])
}

/** Statements of printable ASCII, behind their length. */
export function frame(statements: (string | false)[]): string {
  const body = [`builtin unset ${FRAME_VARIABLE}`, ...statements].filter(Boolean).join('; ')
  return String(body.length).padStart(LENGTH_DIGITS, '0') + body
}

/** Exits at the end of input, so a request that was cut short never runs and a waiting shell ends with DSH. */
export function readFrame(language: Language): string {
  const read = (flag: string): string =>
    [LENGTH_DIGITS, `"$((10#$${FRAME_VARIABLE}))"`]
      .map((length) => `IFS= builtin read -r ${flag} ${length} ${FRAME_VARIABLE}`)
      .join(' && ')
  if (language === 'zsh') return `${read('-u 0 -k')} || builtin exit`
  // `-N` reads in blocks, but macOS's bash 3.2 has only `-n`, which reads a byte at a time.
  return `case $BASH_VERSION in 3.*|4.0.*) ${read('-n')};; *) ${read('-N')};; esac || builtin exit`
}

/** Where `-c` keeps its command, so we add no variable of our own. */
export function commandVariable(language: Language): string {
  return language === 'zsh' ? 'ZSH_EXECUTION_STRING' : 'BASH_EXECUTION_STRING'
}

export function takeCommand(language: Language, { variables, prelude, text }: ShellRequest): (string | false)[] {
  return [
    exportAll(variables),
    prelude !== '' && `builtin eval ${quote(prelude)}`,
    `${commandVariable(language)}=${quote(text)}`,
  ]
}

/**
 * Puts a pipe of the shell's own in front of a descriptor. Only a coprocess gives one that MSYS2 can open by name. It
 * stays until its pipe is taken, and leaves its `cat` an orphan, so that the command's `wait` does not wait for it.
 */
export function relay(descriptor: number): string {
  return [
    `{ coproc ${RELAY} { builtin read -r; builtin command cat <&0 >&3 & }; } 3>&${descriptor}`,
    `exec ${descriptor}>&\${${RELAY}[1]}`,
    `builtin echo >&${descriptor}`,
    `builtin wait $!`,
  ].join('; ')
}

export function enter(directory: string): string {
  return `builtin cd -P -- ${quote(directory)}`
}

export function exportAll(variables: Record<string, string>): string | false {
  const assignments = Object.entries(variables).filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
  return (
    assignments.length > 0 &&
    `builtin export ${assignments.map(([name, value]) => `${name}=${quote(value)}`).join(' ')}`
  )
}

/** Saves the fork that `bash -c` saves. `hash -t` knows neither builtins nor functions. */
function execIfExternal(program: string): string {
  const name = quote(program)
  const isExternal = program.includes('/')
    ? `[[ -f ${name} && -x ${name} ]]`
    : `{ hash -- ${name} && hash -t -- ${name}; } &>/dev/null`
  return `if ${isExternal}; then BASH_EXECUTION_STRING="exec $BASH_EXECUTION_STRING"; fi`
}
