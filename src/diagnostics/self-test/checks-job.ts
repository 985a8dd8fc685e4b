import type { Machine } from '../../base/machine.ts'
import { messageOf } from '../../base/unknown.ts'
import type { ChecksRun } from '../../shared/checks.ts'
import { fail, words } from '../doctor/check.ts'
import { writeReport } from '../doctor/report.ts'
import { ADVICE } from './advice.ts'
import type { Progress } from './self-test.ts'

/** One run of checks, which can be watched and cancelled. */
export class ChecksJob {
  readonly run: ChecksRun = { state: 'running', total: 0, checks: [] }
  /** Never rejects. */
  readonly done: Promise<void>
  private readonly controller = new AbortController()

  constructor(machine: Machine, work: (progress: Progress) => Promise<void>) {
    const { run } = this
    const { signal } = this.controller
    this.done = work({
      signal,
      expect: (count) => (run.total = run.checks.length + count),
      report: (check) => run.checks.push(check),
    })
      .catch((error: unknown) => {
        const cause = messageOf(error)
        run.checks.push(fail('stopped', words(`The checks stopped: ${cause}`, `检查中断：${cause}`), ADVICE.stopped))
      })
      .then(() => {
        run.state = signal.aborted ? 'cancelled' : 'done'
        run.report = writeReport(run, machine)
      })
  }

  /** The run ends once its processes and files are gone. */
  cancel(): void {
    this.controller.abort()
  }
}
