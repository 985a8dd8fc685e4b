import type { Disposer } from '../../../base/disposers.ts'
import type { OutputStream } from '../../../host/types.ts'
import { Backlog } from './backlog.ts'
import { LineDecoder } from './line-decoder.ts'
import { MAX_OUTPUT_BYTES, OutputWindow } from './output-window.ts'
import { SpillFile } from './spill-file.ts'

/** How long an unfinished line must rest before a job shows it as it is. */
const QUIET_MS = 500

export interface Streams<Stream> {
  stdout: Stream
  stderr: Stream
}

export interface ByteSink {
  /** The chunk is only lent: whoever keeps any of it must make a copy. */
  write(chunk: Buffer): void
}

/**
 * `text` is new and final: it comes once, and may stop inside a line. `unfinished` is how the bytes after it read for
 * now, and takes the place of the last call's `unfinished`.
 */
export type Follower = (text: string, unfinished: string) => void

/** One command's output. Every byte is handed out once, whether to the result or to a job. */
export class CommandOutput implements Streams<StreamOutput> {
  readonly stdout: StreamOutput
  readonly stderr: StreamOutput

  constructor(encoding: string, onSpill: (file: SpillFile) => void) {
    this.stdout = new StreamOutput(encoding, new SpillFile('stdout', onSpill))
    this.stderr = new StreamOutput(encoding, new SpillFile('stderr', onSpill))
  }

  /** What is unread. A stream may use the room that the other leaves. */
  take(): Streams<OutputStream> {
    const roomBeside = (other: StreamOutput): number =>
      MAX_OUTPUT_BYTES - Math.min(other.unreadBytes, MAX_OUTPUT_BYTES / 2)
    const [stdoutRoom, stderrRoom] = [roomBeside(this.stderr), roomBeside(this.stdout)]
    return { stdout: this.stdout.take(stdoutRoom), stderr: this.stderr.take(stderrRoom) }
  }

  /** Takes in a whole result of DSH's own shell. Where DSH had already cut a stream, only its own file is whole. */
  fit(result: Streams<OutputStream>): Streams<OutputStream> {
    this.stdout.write(Buffer.from(result.stdout.text))
    this.stderr.write(Buffer.from(result.stderr.text))
    this.end()
    const fitted = this.take()
    const streamOf = (name: 'stdout' | 'stderr'): OutputStream => {
      const { truncated, spillPath } = result[name]
      return truncated ? { text: fitted[name].text, truncated, ...(spillPath && { spillPath }) } : fitted[name]
    }
    return { stdout: streamOf('stdout'), stderr: streamOf('stderr') }
  }

  /** Makes unfinished lines readable: all of them, or only those that are safe to show or have come to rest. */
  release(which: 'all' | 'resting'): void {
    this.stdout.release(which)
    this.stderr.release(which)
  }

  end(): void {
    this.stdout.end()
    this.stderr.end()
  }
}

export class StreamOutput implements ByteSink {
  private readonly window = new OutputWindow()
  private readonly recent = new Backlog(MAX_OUTPUT_BYTES)
  private readonly decoder: LineDecoder
  private readonly followers = new Set<Follower>()
  private unfollowed = ''
  private lastWriteMs = 0

  constructor(
    encoding: string,
    private readonly spill: SpillFile,
  ) {
    this.decoder = new LineDecoder(encoding, (utf8) => {
      this.window.write(utf8)
      this.recent.write(utf8)
      spill.write(utf8)
      if (this.followers.size > 0) this.unfollowed += utf8.toString()
    })
  }

  get unreadBytes(): number {
    return this.window.unreadBytes
  }

  /** The end of the stream, read or not. */
  get recentText(): string {
    return this.recent.bytes().toString()
  }

  write(chunk: Buffer): void {
    this.lastWriteMs = performance.now()
    this.decoder.write(chunk)
    this.tellFollowers()
  }

  /** Tells of all text from now on, and takes none of it. The first call is at once, with the end of what is unread. */
  follow(follower: Follower): Disposer {
    this.followers.add(follower)
    follower(this.window.unreadEnd, this.decoder.unfinished)
    return () => void this.followers.delete(follower)
  }

  release(which: 'all' | 'resting'): void {
    if (which === 'all' || this.decoder.isSettled || performance.now() - this.lastWriteMs > QUIET_MS)
      this.decoder.release()
    this.tellFollowers()
  }

  take(maxBytes = MAX_OUTPUT_BYTES): OutputStream {
    const stream = this.window.take(maxBytes)
    const spillPath = stream.truncated ? this.spill.path() : undefined
    return spillPath ? { ...stream, spillPath } : stream
  }

  end(): void {
    this.decoder.end()
    this.spill.end()
    this.tellFollowers()
  }

  private tellFollowers(): void {
    const text = this.unfollowed
    this.unfollowed = ''
    for (const follower of this.followers) follower(text, this.decoder.unfinished)
  }
}
