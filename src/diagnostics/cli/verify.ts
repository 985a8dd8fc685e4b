// `doctor --verify`, here or in a running DSH.
import { setTimeout as pause } from 'node:timers/promises'
import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import type { ChecksRun } from '../../shared/checks.ts'
import type { Operations } from '../../shared/routes.ts'
import { words } from '../doctor/check.ts'
import { examine } from '../doctor/doctor.ts'
import type { Profile } from '../doctor/profiles.ts'
import { ShellChecks } from '../doctor/shell-checks.ts'
import { ADVICE } from '../self-test/advice.ts'
import { ChecksJob } from '../self-test/checks-job.ts'
import { SelfTest } from '../self-test/self-test.ts'
import { withoutDsh } from '../self-test/without-dsh.ts'
import type { Address } from './address.ts'
import { askDsh } from './ask-dsh.ts'
import { withInterrupts } from './interrupts.ts'

const POLL_MS = 250
const PROGRESS_STEP = 10

type Ask = (action?: 'cancel') => Promise<ChecksRun>

@perPlugin
export class LocalVerification {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(ShellChecks) private readonly shells: ShellChecks,
    @inject(SelfTest) private readonly selfTest: SelfTest,
  ) {}

  start(profile: Profile): Ask {
    const job = new ChecksJob(this.machine, async (progress) => {
      for (const check of await examine(this.shells, profile)) progress.report(check)
      const message = words(
        "DSH's own services were not tried. The commands below were started without it.",
        '没有检查 DSH 自身的服务。以下命令不经 DSH 启动。',
      )
      progress.report({ id: 'seams', status: 'skip', message, fix: ADVICE.askDsh })
      await this.selfTest.run(withoutDsh(this.machine), progress)
    })
    return async (action) => {
      if (action) job.cancel()
      return job.run
    }
  }
}

export async function startInDsh(address: Address): Promise<Ask> {
  async function ask(action?: 'start' | 'cancel'): Promise<ChecksRun> {
    const answer = await askDsh(address, 'checks', { action })
    const run =
      answer.kind === 'reply' && answer.reply.ok && (answer.reply.value as Operations['checks']['response']).run
    if (!run)
      throw new Error(`DSH at ${address.base.href} did not run the self-test. If you updated the plugin, restart DSH.`)
    return run
  }
  await ask('start')
  return ask
}

/** Tells how far the run has come, until it is over. Ctrl+C cancels it. */
export function follow(ask: Ask, tell: (line: string) => void): Promise<ChecksRun> {
  let action: 'cancel' | undefined
  const cancel = (): void => void (action = 'cancel')
  return withInterrupts(cancel, async () => {
    for (let told = 0; ; await pause(POLL_MS)) {
      const run = await ask(action)
      if (run.state !== 'running') return run
      if (action || run.total === 0 || run.checks.length < told + PROGRESS_STEP) continue
      told = run.checks.length
      tell(`Checked ${told} of ${run.total}…`)
    }
  })
}
