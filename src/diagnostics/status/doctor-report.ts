import { isOrdinary } from '../../agent/reasons.ts'
import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { Host } from '../../host/host.ts'
import { missingOtherSeams, processServices } from '../../host/seams.ts'
import type { Check, ChecksRun } from '../../shared/checks.ts'
import { chooseInSettings, fail, info, ok, warn, words } from '../doctor/check.ts'
import { readProfile } from '../doctor/profiles.ts'
import { writeReport } from '../doctor/report.ts'
import { ShellChecks } from '../doctor/shell-checks.ts'
import { ADVICE } from '../self-test/advice.ts'
import { ChecksJob } from '../self-test/checks-job.ts'
import { SelfTest } from '../self-test/self-test.ts'
import { StatusReader } from './status.ts'

/** `doctor` and the self-test inside a running DSH. The latest run is kept, so that a page that reloads finds it. */
@perPlugin
export class DoctorReport {
  private job?: ChecksJob

  constructor(
    @inject(Host) private readonly host: Host,
    @inject(Machine) private readonly machine: Machine,
    @inject(ShellChecks) private readonly shells: ShellChecks,
    @inject(StatusReader) private readonly status: StatusReader,
    @inject(SelfTest) private readonly selfTest: SelfTest,
  ) {}

  get run(): ChecksRun | undefined {
    return this.job?.run
  }

  /** A run that is under way is joined. */
  start(): void {
    if (this.run?.state === 'running') return
    this.job = new ChecksJob(this.machine, async (progress) => {
      for (const check of await this.examine()) progress.report(check)
      if (this.host.missingSeams().length === 0) await this.selfTest.run(processServices(this.host), progress)
    })
  }

  cancel(): void {
    this.job?.cancel()
  }

  /** Without the self-test. */
  async write(): Promise<string> {
    return writeReport({ state: 'done', checks: await this.examine() }, this.machine)[this.host.language.current]
  }

  private async examine(): Promise<Check[]> {
    // Loaded here, so that DSH's start does not pay for it.
    const { examine } = await import('../doctor/doctor.ts')
    const checks = await examine(this.shells, await readProfile(this.machine))
    const { reason } = (await this.status.read()).forecast
    const next = words(`New conversations: ${reason.en}`, `新会话：${reason.zh}`)
    return [
      ...checks,
      this.seams(),
      isOrdinary(reason) ? info('forecast', next) : fail('forecast', next, chooseInSettings),
    ]
  }

  private seams(): Check {
    const required = this.host.missingSeams()
    const missing = [...new Set([...required, ...missingOtherSeams(this.host)])].join(', ')
    if (!missing)
      return ok(
        'seams',
        words('DSH has every service and method that the plugin calls.', 'DSH 具备插件调用的所有服务和方法。'),
      )
    const message = words(`This DSH lacks ${missing}, which the plugin calls.`, `当前 DSH 缺少插件调用的 ${missing}。`)
    return (required.length > 0 ? fail : warn)('seams', message, ADVICE.seams)
  }
}
