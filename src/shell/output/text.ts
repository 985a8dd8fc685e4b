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

export function withoutEscapes(text: string): string {
  // An unended title or control string would otherwise swallow the lines after it.
  // oxlint-disable-next-line no-control-regex
  return /\x1b[\]PX^_k]/.test(text) ? text.split('\n').map(stripAnsi).join('\n') : stripAnsi(text)
}

let scratch = Buffer.alloc(0)

/** Valid until the next call. A buffer for every chunk of a flood would pile up as garbage. */
export function lendUtf8(text: string): Buffer {
  if (scratch.length < 3 * text.length) scratch = Buffer.allocUnsafe(4 * text.length)
  return scratch.subarray(0, scratch.write(text))
}
