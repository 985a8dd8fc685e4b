// The host's wire strings for output. Its cards and other plugins parse them.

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
