// Output as text. The markers are the host's wire strings: its cards and other plugins parse them.
import stripAnsi from 'strip-ansi'

export function joinLines(...parts: string[]): string {
  return parts.reduce(
    (text, part) => (text === '' || part === '' || text.endsWith('\n') ? text + part : `${text}\n${part}`),
    '',
  )
}

export function bothStreams(stdout: string, stderr: string): string {
  return joinLines(stdout, stderr && `[stderr]\n${stderr}`)
}

export function noteLines(notes: readonly string[] = []): string[] {
  return notes.map((note) => `[note: ${note}]`)
}

export function truncationLine(path: string | undefined): string {
  return `[output truncated; full output: ${path ?? '(unavailable)'}]`
}

// oxlint-disable no-control-regex
const STEP_RIGHT = /\x1b\[(\d{0,3})C/g

/** A step of the cursor to the right leaves its gap. */
export function withoutEscapes(text: string): string {
  if (!text.includes('\x1b')) return text
  const spaced = text.replace(STEP_RIGHT, (_, columns: string) => ' '.repeat(Number(columns) || 1))
  // An unended title or control string would otherwise swallow the lines after it.
  return /\x1b[\]PX^_k]/.test(text) ? spaced.split('\n').map(stripAnsi).join('\n') : stripAnsi(spaced)
}

let scratch = Buffer.alloc(0)

/** Valid until the next call. A buffer for every chunk of a flood would pile up as garbage. */
export function lendBytes(text: string, encoding: 'utf8' | 'latin1' = 'utf8'): Buffer {
  if (scratch.length < 3 * text.length) scratch = Buffer.allocUnsafe(4 * text.length)
  return scratch.subarray(0, scratch.write(text, encoding))
}
