import type { Kernel } from './kernel.ts'

// DSH polls every 150 ms. Tests need only that reads lag behind writes.
const POLL_MS = 15

/** Reads 0.2 output sources from offset 0: now, on a timer, and once more through the returned function. */
export function pumpSources(kernel: Kernel, job: any, sources: any[]) {
  const offsets = sources.map(() => 0)

  function pull(source: any, index: number) {
    try {
      const { text, nextOffset, lossy, spillPath } = source.read(offsets[index])
      offsets[index] = nextOffset
      job.lossy ||= lossy
      // A read that names no file withdraws the one named before.
      job.spillPaths[index] = spillPath
      if (text) job.unread.push({ text, channel: source.channel })
    } catch (error) {
      kernel.warnings.push(error)
    }
  }

  const pullAll = () => sources.forEach(pull)
  const timer = setInterval(pullAll, POLL_MS).unref()
  pullAll()
  return () => {
    clearInterval(timer)
    pullAll()
  }
}

/** A 0.2 read as the model sees it. */
export function renderRead({ chunks, lossy, result }: any, spillPaths: (string | undefined)[]) {
  const textOf = (stderr: boolean) =>
    chunks.flatMap((chunk: any) => ((chunk.channel === 'stderr') === stderr ? [chunk.text] : [])).join('')
  const parts = [
    textOf(false),
    textOf(true) && `[stderr]\n${textOf(true)}`,
    lossy &&
      `[some output was dropped from memory; full output: ${spillPaths.filter(Boolean).join(', ') || '(unavailable)'}]`,
    result,
  ]
  return parts.filter(Boolean).reduce(joinLines, '')
}

export function joinLines(text: string, next: string) {
  return text === '' || text.endsWith('\n') ? text + next : `${text}\n${next}`
}
