import type { Disposer } from '../../base/disposers.ts'
import type { HostJob, JobWork } from '../../host/jobs.ts'
import type { OutputStream } from '../../host/types.ts'
import type { CommandOutput, StreamOutput, Streams } from '../../shell/output/command-output.ts'

const MAX_PREVIEW_LENGTH = 64 * 1024

/**
 * A foreground command in DSH 0.2's job list, where the user can watch and stop it. The list gets a copy of the output,
 * since the call's result needs all of it.
 */
export class LiveJob {
  readonly listed: HostJob
  private previews: Streams<Preview> | undefined
  private readonly waiting = new AbortController()
  private readonly ended: Promise<void>

  /** Throws if `list` does. */
  constructor(
    output: CommandOutput,
    readonly work: JobWork,
    list: (work: JobWork) => HostJob,
    onStop: (reason: string | undefined) => void,
  ) {
    const previews = (this.previews = { stdout: new Preview(), stderr: new Preview() })
    this.listed = list({
      ...work,
      cancel(reason) {
        onStop(reason)
        work.cancel(reason)
      },
      readStream: (channel) => this.previews?.[channel].take() ?? work.readStream(channel),
    })
    previews.stdout.follow(output.stdout)
    previews.stderr.follow(output.stderr)
    this.ended = this.listed.untilEnd(this.waiting.signal)
  }

  /** From here on it is an ordinary job. The call's result has the output so far. */
  keep(): HostJob {
    this.listed.skipUnread()
    this.previews?.stdout.stop?.()
    this.previews?.stderr.stop?.()
    this.previews = undefined
    this.waiting.abort()
    return this.listed
  }

  /** Unless it was kept, the model never saw its id, and it leaves the list with the call's result. */
  async leave(): Promise<void> {
    if (!this.previews) return
    await this.ended
    this.listed.remove()
  }
}

/** What a stream has printed since DSH last asked, an unfinished line included. */
class Preview {
  stop: Disposer | undefined
  private text = ''
  private unfinished = ''
  private shownOfLine = ''
  private truncated = false

  follow(stream: StreamOutput): void {
    this.stop = stream.follow((text, unfinished) => {
      this.text += text
      this.unfinished = unfinished
      if (this.text.length <= MAX_PREVIEW_LENGTH) return
      this.text = this.text.slice(-MAX_PREVIEW_LENGTH / 2)
      this.truncated = true
    })
  }

  take(): OutputStream {
    const { unfinished, shownOfLine, truncated } = this
    const all = this.text + unfinished
    this.text = ''
    this.shownOfLine = unfinished
    this.truncated = false
    // What was shown cannot be taken back, so a line that now reads otherwise starts again.
    const text = all.startsWith(shownOfLine) ? all.slice(shownOfLine.length) : `\n${all}`
    return { text: text.toWellFormed(), truncated }
  }
}
