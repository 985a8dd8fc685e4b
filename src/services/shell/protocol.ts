// What we say to a shell, and what it answers. The shell code is in kinds/scripts; docs/architecture.md explains both.
import { randomUUID } from 'node:crypto'
import type { PreparedCommand } from '../command/prepare.ts'
import { fill, type ScriptValue } from '../command/script.ts'
import type { Language } from '../kinds/language.ts'

/** The shell leaves with this code, before it acknowledges, if it cannot enter the directory. */
export const NO_DIRECTORY_EXIT_CODE = 97
export const STATE_FIELD_COUNT = 4

const LENGTH_DIGITS = 8
/** Rare in output, so a chunk seldom has to be held back as the possible start of a marker. */
const MARKER_LEAD = '\x1e'
/** Where a persistent bash keeps its two output pipes. */
const HELD_PIPES = { 1: 98, 2: 99 }

export interface ShellRequest extends PreparedCommand {
  /** As the shell spells it. Absent leaves the shell where it is. */
  directory?: string
  variables: Record<string, string>
  /** A fresh shell's command then reads what follows the request on stdin. */
  keepsInput?: boolean
}

/** What a persistent shell reports after each command. */
export interface ShellState {
  exitCode: number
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

/** With `completion`, the shell also prints its exit code as it leaves. */
export function freshRequest(
  language: Language,
  request: ShellRequest,
  acknowledgement: Marker,
  completion?: Marker,
): string {
  const { fresh_request, report_exit = [] } = language.scripts
  const { soleProgram } = request
  const isFile = soleProgram?.includes('/')
  return frame(
    language,
    fill(fresh_request, {
      ...requestValues(language, request, acknowledgement, request.relayed),
      NO_INPUT: request.keepsInput ? undefined : '/dev/null',
      NO_DIRECTORY: NO_DIRECTORY_EXIT_CODE,
      SOLE_PROGRAM: isFile ? undefined : soleProgram,
      SOLE_FILE: isFile ? soleProgram : undefined,
      ON_EXIT: completion && fill(report_exit, { MARKER: completion.nonce }),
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
  const { persistent_request, epilogue } = language.scripts
  const { text, relayed } = request
  const values = {
    ...requestValues(
      language,
      request,
      acknowledgement,
      relayed?.map((descriptor) => HELD_PIPES[descriptor]),
    ),
    // A command may turn extglob on for its own later lines. `-q` changes nothing.
    EXTGLOB: /[$<>]\(|\[\[/.test(text) ? (text.includes('extglob') ? '-s' : '-q') : undefined,
    LAST_STATUS: previous?.exitCode ?? 0,
  }
  const ending = fill(epilogue, { MARKER: completion.nonce, LAST_PID: previous?.lastBackgroundPid ?? '' })
  return frame(language, fill(persistent_request, values)) + frame(language, ending)
}

function requestValues(
  { scripts: { relay = [] } }: Language,
  { directory, variables, prelude, text }: ShellRequest,
  acknowledgement: Marker,
  relayed: number[] = [],
): Record<string, ScriptValue> {
  return {
    DIRECTORY: directory,
    VARIABLES: variables,
    PRELUDE: prelude || undefined,
    COMMAND: text,
    MARKER: acknowledgement.nonce,
    RELAYS: relayed.map((DESCRIPTOR) => fill(relay, { DESCRIPTOR })).join('; ') || undefined,
  }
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
