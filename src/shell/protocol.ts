// What we say to a shell, and what it answers. The shell code is in shell/scripts; docs/architecture.md explains both.
import { randomUUID } from 'node:crypto'
import type { ShellCode } from '../command/fit.ts'
import { fill, quote, Word, type ScriptValue } from '../command/script.ts'
import type { Language } from './kinds/language.ts'

/** The shell leaves with this code, before it acknowledges, if it cannot enter the directory. */
export const NO_DIRECTORY_EXIT_CODE = 97
export const STATE_FIELD_COUNT = 5

const LENGTH_DIGITS = 8
/** Rare in output, so a chunk seldom has to be held back as the possible start of a marker. */
const MARKER_LEAD = '\x1e'
/** bash takes quadratic time over a word with many quotes in it. */
const LONG_COMMAND_LENGTH = 8192

export interface ShellRequest extends ShellCode {
  /** As the shell spells it. Absent leaves the shell where it is. */
  directory?: string
  variables: Record<string, string>
  /** A fresh shell's command then reads what follows the request on stdin. */
  keepsInput?: boolean
  /** Set to open the channel. */
  channel?: { marker: string; answers: string }
}

/** What a persistent shell reports after each command. */
export interface ShellState {
  exitCode: number
  /** It met a fatal error or an `exit`, and must be renewed before it can run another command. */
  isLeaving: boolean
  directory: string
  /** `$!`. */
  lastBackgroundPid: string
  backgroundPids: number[]
  /** The command has left one of its own. */
  hasExitTrap: boolean
}

/** Random bytes that the shell prints to say where it has got to, followed by NUL-ended fields. */
export class Marker {
  readonly nonce = randomUUID()
  readonly bytes = Buffer.from(MARKER_LEAD + this.nonce)
}

/** A line of printable ASCII, behind its length. */
export function frame({ scripts }: Language, line: string): string {
  const body = [fill(scripts.open_frame), line].filter(Boolean).join('; ')
  return String(body.length).padStart(LENGTH_DIGITS, '0') + body
}

/** For a plain command, the shell also prints the exit code at `completion`. */
export function freshRequest(
  language: Language,
  request: ShellRequest,
  acknowledgement: Marker,
  completion?: Marker,
): string {
  const { fresh_request, run_and_report = [] } = language.scripts
  const last = completion && request.text.length <= LONG_COMMAND_LENGTH ? request.plain?.lastProgram : undefined
  return frame(
    language,
    fill(fresh_request, {
      ...requestValues(language, request, acknowledgement, 2, request.relayed),
      NO_INPUT: request.keepsInput ? undefined : '/dev/null',
      NO_DIRECTORY: NO_DIRECTORY_EXIT_CODE,
      ...(last && { COMMAND: request.text.slice(0, last.pos) }),
      TAKES_CTRL_C: request.keepsInput ? 'INT' : undefined,
      LAST_PROGRAM: last?.name,
      FROM_LAST_PROGRAM: last && request.text.slice(last.pos),
      RUN_AND_REPORT: completion && fill(run_and_report, { MARKER: completion.nonce }),
    }),
  )
}

/** The request, and behind it the epilogue that reports the shell's state. */
export function persistentRequest(
  language: Language,
  request: ShellRequest,
  [acknowledgement, completion]: [Marker, Marker],
  previous: ShellState | undefined,
): string {
  const { persistent_request, on_interrupt, on_error, on_exit, leave_loops, outside_loops } = language.scripts
  const relayed = request.relayed?.map((descriptor) => language.heldPipes[descriptor])
  const isOutside = request.mayUpsetLoops && leave_loops && outside_loops
  const values = {
    ...requestValues(language, request, acknowledgement, language.heldPipes[2], relayed),
    NO_DIRECTORY: previous ? undefined : NO_DIRECTORY_EXIT_CODE,
    ON_INTERRUPT: on_interrupt && fill(on_interrupt, { IS_OUTSIDE_LOOPS: isOutside ? 1 : undefined }),
    ON_ERROR: on_error && !isOutside ? fill(on_error) : undefined,
    ON_EXIT: on_exit && fill(on_exit),
    LAST_STATUS: previous?.exitCode ?? 0,
  }
  const lines = [
    ...(previous?.isLeaving ? renewal(language) : []),
    ...(isOutside ? [fill(leave_loops), fill(outside_loops, values)] : [fill(persistent_request, values)]),
  ]
  return (
    lines.map((line) => frame(language, line)).join('') + epilogue(language, completion, previous, request.exitTrap)
  )
}

/** It looks for an EXIT trap where the command may have set one, and otherwise removes any. */
export function epilogue(
  language: Language,
  completion: Marker,
  previous: ShellState | undefined,
  exitTrap?: ShellRequest['exitTrap'],
): string {
  const values = { MARKER: completion.nonce, LAST_PID: previous?.lastBackgroundPid ?? '', EXIT_TRAP: exitTrap ?? '' }
  return frame(language, fill(language.scripts.epilogue, values))
}

/** The second line is the set-up of the shell that the first one starts. */
function renewal({ scripts: { renew_shell = [], restore_state = [], persistent_shell } }: Language): string[] {
  return [fill(renew_shell, { BOOTSTRAP: fill(persistent_shell) }), fill(restore_state)]
}

function requestValues(
  { scripts: { relay, open_channel, take_command } }: Language,
  { directory, variables, prelude, text, channel }: ShellRequest,
  acknowledgement: Marker,
  stderr: number,
  relayed: number[] = [],
): Record<string, ScriptValue> {
  const isLong = text.length > LONG_COMMAND_LENGTH && take_command.some((line) => line.includes('"$LONG_COMMAND"'))
  return {
    DIRECTORY: directory,
    VARIABLES: variables,
    OPEN_CHANNEL: channel && fill(open_channel, { STDERR: stderr, MARKER: channel.marker, ANSWERS: channel.answers }),
    PRELUDE: prelude || undefined,
    COMMAND: isLong ? undefined : text,
    LONG_COMMAND: isLong ? new Word(quote(text).slice(1)) : undefined,
    MARKER: acknowledgement.nonce,
    RELAYS: relayed.map((DESCRIPTOR) => fill(relay, { DESCRIPTOR })).join('; ') || undefined,
  }
}

export function readState(
  [status = '', directory = '', lastPid = '', jobs = '', traps = '']: string[],
  previous: ShellState | undefined,
): ShellState {
  // bash lists `[1]+ 123 Running …` and `124 | …`; zsh lists `running:+:123=running`.
  const listed = Array.from(jobs.matchAll(/(?:^|;)(?:\[\d+\][+-]?)?\s+(\d+)\s|:(\d+)=/g), ([, bash, zsh]) =>
    Number(bash ?? zsh),
  )
  const lastBackgroundPid = /^\d+$/.test(lastPid) ? lastPid : ''
  const pids = [...(previous?.backgroundPids ?? []), ...listed, Number(lastBackgroundPid)]
  return {
    exitCode: Number.parseInt(status) & 0xff,
    isLeaving: status.endsWith('leaving'),
    directory,
    hasExitTrap: /' EXIT$/m.test(traps) && !traps.includes('__dsh_abandon-$?'),
    lastBackgroundPid,
    backgroundPids: [...new Set(pids)].filter(Boolean),
  }
}
