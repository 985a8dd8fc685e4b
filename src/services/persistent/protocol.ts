// The persistent shell's half of the protocol: a loop of request and epilogue frames.
import { commandVariable, enter, frame, FRAME_VARIABLE, readFrame, relay, takeCommand } from '../run/protocol.ts'
import type { Language, Marker, ShellRequest } from '../run/protocol.ts'

const STATUS_VARIABLE = '__shell_switch_status'

/** Where the shell keeps its two output pipes, out of a command's way. zsh allows only one digit. */
const PIPES: Record<Language, Record<1 | 2, number>> = { bash: { 1: 98, 2: 99 }, zsh: { 1: 7, 2: 8 } }

/** USR2 abandons the command. bash cannot leave a function or a sourced file that way, so there it exits. */
const ON_INTERRUPT: Record<Language, string> = {
  bash: `builtin trap '[[ -z \${FUNCNAME-}\${BASH_SOURCE-} ]] || builtin exit 143; builtin continue 9999' USR2`,
  // Any error will do. Returning non-zero, as from TRAPINT, would end a shell that is waiting for a child.
  zsh: `builtin trap '{ : $((1/0)) } 2>/dev/null' USR2`,
}

/** A folder that was deleted and made again is another folder, and the shell would still stand in the old one. */
const REENTER = '[[ . -ef ${PWD:-.} ]] || builtin cd -- "$PWD" || :'

/** What the shell reports after each command. */
export interface ShellState {
  exitCode: number
  directory: string
  /** `$!`. While it stays the same there is no new background child, and no fork is spent on listing them. */
  lastBackgroundPid: string
  backgroundPids: number[]
}

export const STATE_FIELD_COUNT = 4

/** The shell's own output goes nowhere, so `set -x` shows none of our code. The outer loop absorbs a stray `break`. */
export function persistentBootstrap(language: Language): string {
  const { 1: out, 2: err } = PIPES[language]
  const runFrame = `${readFrame(language)}; eval "$${FRAME_VARIABLE}" && :`
  const evaluate = `eval "$${commandVariable(language)}"`
  const redirects = `</dev/null >&${out} 2>&${err} ${out}>&- ${err}>&-`
  const keepStatus = `${STATUS_VARIABLE}=$?`
  // After an error zsh would leave the loop, unless an `always` block says otherwise.
  const runCommand =
    language === 'zsh'
      ? `{ { ${evaluate} } ${redirects} } always { ${keepStatus}; TRY_BLOCK_ERROR=0; continue }`
      : `${evaluate} ${redirects}; ${keepStatus}`
  return [
    runFrame,
    ...(language === 'bash' ? ['shopt -s expand_aliases'] : []),
    `exec ${out}>&1 ${err}>&2 >/dev/null 2>&1`,
    `while :; do while :; do ${runFrame}; ${runCommand}; done; done`,
  ].join('; ')
}

export function persistentRequest(
  language: Language,
  request: ShellRequest,
  acknowledgement: Marker,
  previous: ShellState | undefined,
): string {
  const pipes = PIPES[language]
  const command = commandVariable(language)
  return frame([
    ...takeCommand(language, request),
    // Under `set -a` the command's text would otherwise enter every program's environment.
    `builtin typeset +x ${command}`,
    ON_INTERRUPT[language],
    `${acknowledgement.print('"$$"')} >&${pipes[1]}`,
    `${acknowledgement.print()} >&${pipes[2]}`,
    ...(request.relayed ?? []).map((descriptor) => relay(pipes[descriptor])),
    language === 'bash' && refuseFatalSyntax(request.text),
    request.directory === undefined ? REENTER : `${enter(request.directory)} 2>&${pipes[2]} || ${command}=false`,
    // Restores `$?` without a fork.
    `${STATUS_VARIABLE}() { builtin unset -f ${STATUS_VARIABLE}; return ${previous?.exitCode ?? 0}; }; ${STATUS_VARIABLE}`,
  ])
}

/** A syntax error in `$(…)` or `[[ … ]]` ends bash or jams its parser, so a subshell reads such a command first. */
function refuseFatalSyntax(text: string): string | false {
  if (!/[$<>]\(|\[\[/.test(text)) return false
  const command = commandVariable('bash')
  // The command may turn it on for its own later lines.
  const options = text.includes('extglob') ? 'builtin shopt -s extglob; ' : ''
  const parse = `(${options}builtin eval "builtin set -n; $${command}")`
  return `${parse} || { ${parse} 2>&${PIPES.bash[2]} || ${command}='(exit 2)'; }`
}

/** It waits in the pipe while the command runs, so the command cannot know the marker that ends it. */
export function epilogue(language: Language, completion: Marker, previous: ShellState | undefined): string {
  const pipes = PIPES[language]
  const jobs = language === 'bash' ? '$(builtin jobs -rl)' : '${jobstates[*]}'
  return frame([
    'builtin trap : USR2',
    `${FRAME_VARIABLE}=; [[ \${!-} == "${previous?.lastBackgroundPid ?? ''}" ]] || ${FRAME_VARIABLE}=${jobs}`,
    `${completion.print(`"\${${STATUS_VARIABLE}-0}"`, '"${PWD-}"', '"${!-}"', `"\${${FRAME_VARIABLE}//$'\\n'/;}"`)} >&${pipes[1]}`,
    `${completion.print()} >&${pipes[2]}`,
    `builtin unset ${STATUS_VARIABLE}`,
    'builtin continue',
  ])
}

export function readState(
  [status, directory = '', lastPid = '', jobs = '']: string[],
  previous: ShellState | undefined,
): ShellState {
  // bash lists `[1]+ 123 Running …` and `124 | …`; zsh lists `running:+:123=running`.
  const listed = Array.from(jobs.matchAll(/(?:^|;)(?:\[\d+\][+-]?)?\s+(\d+)\s|:(\d+)=/g), ([, bash, zsh]) =>
    Number(bash ?? zsh),
  )
  const lastBackgroundPid = /^\d+$/.test(lastPid) ? lastPid : ''
  const pids = [...(previous?.backgroundPids ?? []), ...listed, Number(lastBackgroundPid)]
  return {
    exitCode: Number(status) & 0xff,
    directory,
    lastBackgroundPid,
    backgroundPids: [...new Set(pids)].filter(Boolean),
  }
}
