// What we say to a shell, and what it answers. The shell code is in kinds/scripts; docs/architecture.md explains both.
import { randomUUID } from 'node:crypto'
import type { ShellCode } from '../command/fit.ts'
import { fill, type ScriptValue } from '../command/script.ts'
import type { Language } from './kinds/language.ts'

/** The shell leaves with this code, before it acknowledges, if it cannot enter the directory. */
export const NO_DIRECTORY_EXIT_CODE = 97
export const STATE_FIELD_COUNT = 4

const LENGTH_DIGITS = 8
/** Rare in output, so a chunk seldom has to be held back as the possible start of a marker. */
const MARKER_LEAD = '\x1e'
/** Where a persistent bash keeps its two output pipes. */
const HELD_PIPES = { 1: 45, 2: 46 }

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
  const last = completion && request.plain?.lastProgram
  return frame(
    language,
    fill(fresh_request, {
      ...requestValues(language, request, acknowledgement, 2, request.relayed),
      NO_INPUT: request.keepsInput ? undefined : '/dev/null',
      NO_DIRECTORY: NO_DIRECTORY_EXIT_CODE,
      COMMAND: request.text.slice(0, last?.pos),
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
  const { persistent_request, epilogue, on_interrupt, on_error, on_exit, leave_loops, outside_loops } = language.scripts
  const relayed = request.relayed?.map((descriptor) => HELD_PIPES[descriptor])
  const isOutside = request.mayUpsetLoops && leave_loops && outside_loops
  const values = {
    ...requestValues(language, request, acknowledgement, language.heldStderr, relayed),
    NO_DIRECTORY: previous ? undefined : NO_DIRECTORY_EXIT_CODE,
    ON_INTERRUPT: on_interrupt && fill(on_interrupt, { IS_OUTSIDE_LOOPS: isOutside ? 1 : undefined }),
    ON_ERROR: on_error && !isOutside ? fill(on_error) : undefined,
    ON_EXIT: on_exit && fill(on_exit),
    LAST_STATUS: previous?.exitCode ?? 0,
  }
  const lines = [
    ...(previous?.isLeaving ? renewal(language) : []),
    ...(isOutside ? [fill(leave_loops), fill(outside_loops, values)] : [fill(persistent_request, values)]),
    fill(epilogue, { MARKER: completion.nonce, LAST_PID: previous?.lastBackgroundPid ?? '' }),
  ]
  return lines.map((line) => frame(language, line)).join('')
}

/** The second line is the set-up of the shell that the first one starts. */
function renewal({ scripts: { renew_shell = [], restore_state = [], persistent_shell } }: Language): string[] {
  return [fill(renew_shell, { BOOTSTRAP: fill(persistent_shell) }), fill(restore_state)]
}

function requestValues(
  { scripts: { relay = [], open_channel } }: Language,
  { directory, variables, prelude, text, channel }: ShellRequest,
  acknowledgement: Marker,
  stderr: number,
  relayed: number[] = [],
): Record<string, ScriptValue> {
  return {
    DIRECTORY: directory,
    VARIABLES: variables,
    OPEN_CHANNEL: channel && fill(open_channel, { STDERR: stderr, MARKER: channel.marker, ANSWERS: channel.answers }),
    PRELUDE: prelude || undefined,
    COMMAND: text,
    MARKER: acknowledgement.nonce,
    RELAYS: relayed.map((DESCRIPTOR) => fill(relay, { DESCRIPTOR })).join('; ') || undefined,
  }
}

export function readState(
  [status = '', directory = '', lastPid = '', jobs = '']: string[],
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
    lastBackgroundPid,
    backgroundPids: [...new Set(pids)].filter(Boolean),
  }
}
