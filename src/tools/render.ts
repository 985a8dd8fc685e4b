import type { ResultStream } from '../shell/output/command-output.ts'
import { bothStreams, joinLines, noteLines, truncationLine } from '../shell/output/text.ts'
import { denialMarkers } from '../shell/sandbox-report.ts'
import type { CommandValue, ForegroundValue } from './result.ts'

const EXIT_MARKER = /\n\[(?:exit code: (\d+)|killed by signal: ([^\]\n]+))\]$/
const PROMOTION_MARKER = /\[still running after \d+(?:\.\d+)?ms; moved to background job [^\]\n]+\]$/

/** The text that the model reads. */
export function renderValue(value: CommandValue, offersEscalation: boolean): string {
  if (value.kind === 'background') return joinLines(`started background job ${value.jobId}`, ...noteLines(value.notes))
  if (value.kind === 'foreground') return renderForeground(value, offersEscalation)
  return joinLines(value.output, `[still running after ${value.timeoutMs}ms; moved to background job ${value.jobId}]`)
}

/** Reads back what `renderValue` wrote: DSH 0.1 gives a presenter only the text. */
export function parseRendered(text: string): { output: string; exitCode?: number; signal?: string } | undefined {
  if (PROMOTION_MARKER.test(text)) return undefined
  const marker = EXIT_MARKER.exec(text)
  if (!marker) return { output: text, exitCode: 0 }
  const output = text.slice(0, marker.index)
  return marker[2] === undefined ? { output, exitCode: Number(marker[1]) } : { output, signal: marker[2] }
}

function renderForeground(value: ForegroundValue, offersEscalation: boolean): string {
  const { stdout, stderr, notes, sandbox, timedOut, timeoutMs, signal, exitCode } = value
  const text = joinLines(
    bothStreams(renderStream(stdout), renderStream(stderr)) || '(no output)',
    ...noteLines(notes),
    ...denialMarkers(sandbox, offersEscalation),
    timedOut ? `[timed out after ${timeoutMs}ms]` : '',
    value.stopped === undefined ? '' : `[stopped: ${value.stopped}]`,
  )
  // The exit marker comes last: with anything after it, even a newline, the card shows success.
  if (signal !== null) return joinLines(text, `[killed by signal: ${signal}]`)
  if (exitCode !== 0) return joinLines(text, `[exit code: ${exitCode}]`)
  // For the same reason, output that only looks like a marker gets a newline. `run_shell` puts a line ahead of it.
  return EXIT_MARKER.test(`\n${text}`) || PROMOTION_MARKER.test(text) ? `${text}\n` : text
}

export function renderStream({ text, truncated, spillPath, display }: ResultStream): string {
  return display ?? (truncated ? `${text}\n${truncationLine(spillPath)}` : text)
}
