import type { Readable } from 'node:stream'
import { finished } from 'node:stream/promises'
import { setTimeout as delay } from 'node:timers/promises'
import type { Child, Outcome } from './child.ts'
import type { Kernel } from './kernel.ts'

const POLL_MS = 5

/** DSH's process handle. As in DSH, a piped stdin has no error listener: an unheard EPIPE is fatal. */
export function createHandle(kernel: Kernel, spec: any, child: Child) {
  const { stdio, graceMs } = spec
  const windows = kernel.platform === 'win32'
  const state = { exited: false, terminated: false }
  if (stdio.stdin !== 'pipe') child.stdin.on('error', () => {}).end(stdio.stdin.data)
  const collected = { stdout: collect(child.stdout, stdio.stdout), stderr: collect(child.stderr, stdio.stderr) }
  const drained = Promise.allSettled([finished(child.stdout), finished(child.stderr)])

  // 0.1's taskkill follows a live parent only.
  const inReach = () => child.alive() && !(windows && !kernel.modern && state.exited)

  function terminate() {
    if (state.terminated || !inReach()) return
    state.terminated = true
    child.kill(windows ? 'SIGKILL' : 'SIGTERM')
    setTimeout(() => child.kill('SIGKILL'), graceMs).unref()
  }

  async function waitForExit(signal?: AbortSignal) {
    while (inReach()) {
      if (signal?.aborted) return false
      await delay(POLL_MS)
    }
    return true
  }

  async function settle(outcome: Outcome) {
    state.exited = true
    await Promise.race([drained, delay(graceMs, undefined, { ref: false })])
    return windows && outcome.signal ? { exitCode: 1, signal: null } : outcome
  }

  spec.signal?.addEventListener('abort', terminate, { once: true })
  const pipe = (name: 'stdin' | 'stdout' | 'stderr') => (stdio[name] === 'pipe' ? child[name] : undefined)
  const handle = {
    ...(!kernel.modern && { pid: child.pid }),
    stdin: pipe('stdin'),
    stdout: pipe('stdout'),
    stderr: pipe('stderr'),
    collected,
    done: child.exited.then(settle),
    terminate,
    waitForExit,
  }
  return { handle, state }
}

/** Keeps the tail and decodes it as UTF-8, whatever it was. Writes no spill file. */
function collect(stream: Readable, mode: any) {
  if (mode === 'inherit') stream.resume()
  if (typeof mode === 'string') return undefined
  let tail = Buffer.alloc(0)
  let total = 0
  stream.on('data', (chunk: Buffer) => {
    total += chunk.length
    tail = Buffer.concat([tail, chunk]).subarray(-mode.maxBytes)
  })
  return {
    readFrom(offset: number) {
      const start = offset - (total - tail.length)
      return { text: tail.subarray(Math.max(start, 0)).toString(), nextOffset: total, lossy: start < 0 }
    },
  }
}
