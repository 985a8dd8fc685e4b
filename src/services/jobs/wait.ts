import type { Clock } from '../../base/clock.ts'
import type { Disposer } from '../../base/disposers.ts'
import type { HostAgent } from '../../host/agent.ts'
import { CHANNELS } from '../../host/jobs.ts'
import type { CommandOutput, Streams } from '../../shell/output/command-output.ts'
import type { WaitLimits } from '../../shell/plan.ts'
import { OutputWatch } from './output-watch.ts'

export const STEERING_NOTE = 'the user has sent a message; read it first'
/** Time to start in the right shell, and for a quick command to end, which then never pays for the listener. */
const STEERING_GRACE_MS = 250
/** Without a pattern, an answer is taken to be whole after this pause, or this long after it began. */
const PAUSE_MS = 200
const LONGEST_ANSWER_MS = 2000

/** `searched` is a match, or a pattern that was given up. */
export type WaitReason = 'cancelled' | 'timeout' | 'cap' | 'steered' | 'searched' | 'paused'

/**
 * Every reason to stop waiting before the work has ended, for a command, for `job_input` and for `job_output`. More than
 * one may come, until it is closed. All but a cancel come from a timer, and so never in the middle of DSH's own steps.
 */
export class Wait {
  private readonly disposers: Disposer[] = []

  constructor(
    agent: HostAgent,
    private readonly clock: Clock,
    { timeoutMs = Infinity, capMs = Infinity }: Partial<WaitLimits>,
    signal: AbortSignal,
    private readonly onReason: (reason: WaitReason) => void,
  ) {
    const cancel = (): void => onReason('cancelled')
    signal.addEventListener('abort', cancel)
    this.disposers.push(() => signal.removeEventListener('abort', cancel))
    if (signal.aborted) cancel()
    if (timeoutMs < Infinity) this.after(timeoutMs, 'timeout')
    if (capMs < timeoutMs) this.after(capMs, 'cap')
    const listen = (): void => void this.disposers.push(agent.onSteering(() => this.after(0, 'steered')))
    this.disposers.push(clock.after(STEERING_GRACE_MS, listen))
  }

  /** With `earlier`, which precedes what `output` holds, unread text counts. Without it, only text from now on does. */
  forMatch(pattern: RegExp, output: CommandOutput, earlier?: Streams<string>): OutputWatch {
    const watch = new OutputWatch(pattern, this.clock, () => this.onReason('searched'))
    this.disposers.push(() => watch.close())
    watch.follow(output, earlier)
    return watch
  }

  /** `earlier` is as for a match. */
  forPause(output: CommandOutput, earlier?: Streams<string>): void {
    let cancelPause: Disposer | undefined
    let counts = earlier !== undefined
    const onOutput = (printed: string, unfinished: string): void => {
      if (!counts || (printed === '' && unfinished === '')) return
      if (cancelPause) cancelPause()
      else this.after(LONGEST_ANSWER_MS, 'paused')
      cancelPause = this.clock.after(PAUSE_MS, () => this.onReason('paused'))
    }
    if (earlier) onOutput(earlier.stdout, earlier.stderr)
    else output.release()
    this.disposers.push(...CHANNELS.map((channel) => output[channel].follow(onOutput)), () => cancelPause?.())
    counts = true
  }

  close(): void {
    for (const dispose of this.disposers.splice(0)) dispose()
  }

  private after(delayMs: number, reason: WaitReason): void {
    this.disposers.push(this.clock.after(delayMs, () => this.onReason(reason)))
  }
}

export function capNote(capMs = 0): string {
  return `waits are limited to ${capMs / 1000} s`
}
