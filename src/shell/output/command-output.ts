import type { Disposer } from '../../base/disposers.ts'
import type { OutputLimits } from '../../host/limits.ts'
import type { OutputStream } from '../../host/types.ts'
import { Backlog } from './backlog.ts'
import { showControls } from './controls.ts'
import { Display } from './display.ts'
import type { CodePageNames } from './encoding-rules.ts'
import { LineDecoder } from './line-decoder.ts'
import { SpillFile, type SpillOptions } from './spill-file.ts'
import { joinLines, lendBytes, noteLines, truncationLine, withoutEscapes } from './text.ts'

const [CR, ESC] = [0x0d, 0x1b]
const LONE_RETURN = /\r(?!\n)/
/** What stays of a stream that has ended and was read, for hints and for its card. */
export const REMEMBERED_BYTES = 8000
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
  /** Whether a line has ended in CRLF, which the data does not show. */
  hasCrlf = false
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

  /** The code page that some of it was in, which the data does not show either. */
  get codePage(): string | undefined {
    return this.decoder.usedPage
  }

  /** The end of the data, read or not. */
  get recentText(): string {
    return this.data.text()
  }

  /** The end of the stream as a terminal has it now, for a person. It takes and releases nothing. */
  latest(maxBytes: number): { text: string; isCut: boolean } {
    const all = Buffer.from(this.data.text(maxBytes) + dataOf(this.decoder.unfinished))
    const end = all.subarray(-maxBytes).toString()
    const lines = (all.length > maxBytes ? end.replace(/^\ufffd+/, '') : end).split('\n')
    const lastStates = lines.map((line) => line.split('\r').findLast((state) => state !== '') ?? '')
    return { text: showControls(lastStates.join('\n')), isCut: Math.max(all.length, this.data.totalBytes) > maxBytes }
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
    const spillPath = truncated ? this.shownPath(this.fullPath()) : undefined
    const shown = joinLines(text, note, truncated || note ? this.cutFileNote() : '')
    if (this.hasEnded) {
      this.data.shrink(REMEMBERED_BYTES)
      this.spill.forgetUnwritten()
    }
    return { text: shown, truncated, ...(spillPath && { spillPath }) }
  }

  result(maxBytes: number): ResultStream {
    const text = this.data.text()
    const truncated = this.hostFile !== undefined || this.data.totalBytes > this.options.limits.streamBytes
    const shown = this.display.take(Math.min(maxBytes, this.options.limits.streamBytes))
    const isCut = shown.truncated || this.hostFile !== undefined
    const note = this.redrawNote()
    const needsFile = truncated || isCut || note !== ''
    const spillPath = needsFile ? this.fullPath() : undefined
    const marked = isCut ? `${shown.text}\n${truncationLine(this.shownPath(spillPath))}` : shown.text
    const display = joinLines(marked, note, needsFile ? this.cutFileNote() : '')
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
    // Line ends can be changed in the bytes, which costs no decoding.
    const bytes = utf8.includes(CR) ? utf8.toString('latin1') : undefined
    this.hasCrlf ||= bytes?.includes('\r\n') ?? false
    const text = utf8.includes(ESC) || (bytes && LONE_RETURN.test(bytes)) ? utf8.toString() : undefined
    let data = utf8
    if (text !== undefined) data = lendBytes(dataOf(text))
    else if (bytes) data = lendBytes(bytes.replaceAll('\r\n', '\n'), 'latin1')
    this.data.write(data)
    this.spill.write(data)
    if (this.followers.size > 0) this.unfollowed += data.toString()
    if (text === undefined) this.display.writePlain(utf8)
    else this.display.write(utf8, text)
  }

  /** Of a file that holds the whole stream. */
  private fullPath(): string | undefined {
    if (this.hostFile) return this.hostFile.path
    return this.spill.isCut ? undefined : this.spill.path()
  }

  private shownPath(path: string | undefined): string | undefined {
    return path && !this.hostFile ? this.options.spell(path) : path
  }

  private cutFileNote(): string {
    const path = this.spill.isCut && !this.hostFile && this.shownPath(this.spill.path())
    const { fileBytes } = this.options.limits
    return path
      ? noteLines([`only the first ${fileBytes} of ${this.data.totalBytes} bytes were kept, in ${path}`]).join('')
      : ''
  }

  private redrawNote(): string {
    const count = this.display.takeOmittedStates()
    if (count === 0) return ''
    const states = count === 1 ? '1 earlier state of a redrawn line is' : `${count} earlier states of redrawn lines are`
    return noteLines([`${states} left out; full output: ${this.shownPath(this.fullPath()) ?? '(unavailable)'}`]).join(
      '',
    )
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
