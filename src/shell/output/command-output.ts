import type { Disposer } from '../../base/disposers.ts'
import type { OutputLimits } from '../../host/limits.ts'
import type { OutputStream } from '../../host/types.ts'
import { Backlog } from './backlog.ts'
import { Display } from './display.ts'
import type { CodePageNames } from './encoding-rules.ts'
import { LineDecoder } from './line-decoder.ts'
import { SpillFile, type SpillOptions } from './spill-file.ts'
import { joinLines, lendUtf8, noteLines, truncationLine, withoutEscapes } from './text.ts'

const [CR, ESC] = [0x0d, 0x1b]
/** A reader that polls gets an unfinished line once it has rested, and a restless one at intervals. */
const QUIET_MS = 500
const REDRAW_INTERVAL_MS = 2000
/** Room for notes and markers under the host's limit, past which the exit marker is lost. */
const MARKERS = { share: 0.08, minBytes: 1200 }
const MIN_ROOM_BYTES = 200

export interface Streams<Stream> {
  stdout: Stream
  stderr: Stream
}

export interface ByteSink {
  /** The chunk is only lent: whoever keeps any of it must make a copy. */
  write(chunk: Buffer): void
}

/** `text` is the stream's data, or its end. */
export interface ResultStream extends OutputStream {
  /** What the model reads, where that is not `text`. */
  display?: string
}

/**
 * `text` is new and final: it comes once, and may stop inside a line. `unfinished` is how the bytes after it read for
 * now, and takes the place of the last call's `unfinished`.
 */
export type Follower = (text: string, unfinished: string) => void

export interface OutputOptions extends SpillOptions {
  codePages: CodePageNames
  limits: OutputLimits
}

/** One command's output: its data for a program, and its display for the model. */
export class CommandOutput implements Streams<StreamOutput> {
  readonly stdout: StreamOutput
  readonly stderr: StreamOutput
  /** For both streams' displays together. */
  private readonly room: number
  private readonly limits: OutputLimits

  constructor(options: OutputOptions) {
    const { resultBytes, streamBytes } = (this.limits = options.limits)
    const usable = Math.min(resultBytes * (1 - MARKERS.share), resultBytes - MARKERS.minBytes)
    this.room = Math.floor(Math.min(Math.max(usable, MIN_ROOM_BYTES), 2 * streamBytes))
    this.stdout = new StreamOutput('stdout', options, Math.min(this.room, streamBytes))
    this.stderr = new StreamOutput('stderr', options, Math.min(this.room, streamBytes))
  }

  /** The display of what is unread. */
  take(): Streams<OutputStream> {
    const [stdoutRoom, stderrRoom] = this.share(this.stdout.unreadBytes, this.stderr.unreadBytes)
    return { stdout: this.stdout.take(stdoutRoom), stderr: this.stderr.take(stderrRoom) }
  }

  /** Once it has ended, if nothing was taken. Where the notes are known, output that fits beside them may use the room kept for them. */
  result(notes?: string[]): Streams<ResultStream> {
    const sizes = [this.stdout.unreadBytes, this.stderr.unreadBytes] as const
    const spare = this.limits.resultBytes - MARKERS.minBytes - sizes[0] - sizes[1]
    const fitsWhole = notes && Buffer.byteLength(noteLines(notes).join('\n')) <= spare
    const [stdoutRoom, stderrRoom] = fitsWhole ? sizes : this.share(...sizes)
    return { stdout: this.stdout.result(stdoutRoom), stderr: this.stderr.result(stderrRoom) }
  }

  /** Takes in a whole result of DSH's own shell. Where DSH had already cut a stream, only its own file is whole. */
  fit(result: Streams<OutputStream>): Streams<ResultStream> {
    for (const name of ['stdout', 'stderr'] as const) this[name].adopt(result[name])
    return this.result()
  }

  /** Makes unfinished lines readable, as they are now. */
  release(): void {
    this.stdout.release('all')
    this.stderr.release('all')
  }

  end(): void {
    this.stdout.end()
    this.stderr.end()
  }

  /** A stream may use the room that the other leaves. */
  private share(stdoutBytes: number, stderrBytes: number): [number, number] {
    const roomBeside = (other: number): number => Math.floor(this.room - Math.min(other, this.room / 2))
    return [roomBeside(stderrBytes), roomBeside(stdoutBytes)]
  }
}

export class StreamOutput implements ByteSink {
  private readonly decoder: LineDecoder
  private readonly data: Backlog
  private readonly spill: SpillFile
  private readonly display: Display
  /** Set where DSH's own shell has cut the stream. */
  private hostFile: { path: string | undefined } | undefined
  private readonly followers = new Set<Follower>()
  private unfollowed = ''
  private lastWriteMs = 0
  private lastReleaseMs = 0
  private isPolled = false
  private hasEnded = false

  constructor(
    name: keyof Streams<unknown>,
    private readonly options: OutputOptions,
    private readonly displayBytes: number,
  ) {
    this.decoder = new LineDecoder(options.codePages, (utf8) => this.accept(utf8))
    this.data = new Backlog(options.limits.streamBytes)
    this.spill = new SpillFile(name, options, options.limits)
    this.display = new Display(displayBytes)
  }

  get unreadBytes(): number {
    return this.display.shownBytes
  }

  /** The end of the data, read or not. */
  get recentText(): string {
    return this.data.text()
  }

  write(chunk: Buffer): void {
    this.lastWriteMs = performance.now()
    this.decoder.write(chunk)
    this.tellFollowers()
  }

  adopt({ text, truncated, spillPath }: OutputStream): void {
    if (truncated) this.hostFile = { path: spillPath }
    this.write(Buffer.from(text))
    this.end()
  }

  /** Tells of all data from now on, and takes none of it. The first call is at once, with the end of what is unread. */
  follow(follower: Follower): Disposer {
    this.followers.add(follower)
    follower(dataOf(this.display.unreadEnd), dataOf(this.decoder.unfinished))
    return () => void this.followers.delete(follower)
  }

  /** `resting` is for a reader that polls, which would otherwise collect every state of a progress bar. */
  release(which: 'all' | 'resting'): void {
    const now = performance.now()
    this.isPolled = which === 'resting'
    const isDue = !this.isPolled || now - this.lastWriteMs > QUIET_MS || now - this.lastReleaseMs > REDRAW_INTERVAL_MS
    if (isDue) {
      this.decoder.release()
      this.lastReleaseMs = now
    } else this.decoder.releaseSettled()
    if (isDue || !this.display.holdsReturn) this.display.release()
    this.tellFollowers()
  }

  take(maxBytes = this.displayBytes): OutputStream {
    const { text, truncated } = this.display.take(Math.min(maxBytes, this.displayBytes))
    // A reader that polls is told once, at the end.
    const note = this.isPolled && !this.hasEnded ? '' : this.redrawNote()
    const spillPath = truncated ? this.shownPath() : undefined
    return { text: joinLines(text, note), truncated, ...(spillPath && { spillPath }) }
  }

  result(maxBytes: number): ResultStream {
    const text = this.data.text()
    const truncated = this.hostFile !== undefined || this.data.totalBytes > this.options.limits.streamBytes
    const shown = this.display.take(Math.min(maxBytes, this.options.limits.streamBytes))
    const isCut = shown.truncated || this.hostFile !== undefined
    const marked = isCut ? `${shown.text}\n${truncationLine(this.shownPath())}` : shown.text
    const note = this.redrawNote()
    const display = joinLines(marked, note)
    const spillPath = truncated || isCut || note ? (this.hostFile ?? { path: this.spill.path() }).path : undefined
    return { text, truncated, ...(spillPath && { spillPath }), ...((display !== text || truncated) && { display }) }
  }

  end(): void {
    this.decoder.end()
    this.display.end()
    this.spill.end()
    this.hasEnded = true
    this.tellFollowers()
  }

  private accept(utf8: Buffer): void {
    const text = utf8.includes(ESC) || utf8.includes(CR) ? utf8.toString() : undefined
    const data = text === undefined ? utf8 : lendUtf8(dataOf(text))
    this.data.write(data)
    this.spill.write(data)
    if (this.followers.size > 0) this.unfollowed += data.toString()
    if (text === undefined) this.display.writePlain(utf8)
    else this.display.write(text)
  }

  private shownPath(): string | undefined {
    if (this.hostFile) return this.hostFile.path
    const path = this.spill.path()
    return path && this.options.spell(path)
  }

  private redrawNote(): string {
    const count = this.display.takeOmittedStates()
    if (count === 0) return ''
    const states = count === 1 ? '1 earlier state of a redrawn line is' : `${count} earlier states of redrawn lines are`
    return noteLines([`${states} left out; full output: ${this.shownPath() ?? '(unavailable)'}`]).join('')
  }

  private tellFollowers(): void {
    if (this.followers.size === 0) return
    const [text, unfinished] = [this.unfollowed, dataOf(this.decoder.unfinished)]
    this.unfollowed = ''
    for (const follower of this.followers) follower(text, unfinished)
  }
}

function dataOf(text: string): string {
  return withoutEscapes(text).replaceAll('\r\n', '\n')
}
