// What `doctor` and the self-test find, as the page and the command line get it.
import type { Language, Words } from './words.ts'

/** Only a `fail` changes the exit code. A `skip` could not run, and is no pass. */
export type CheckStatus = 'ok' | 'info' | 'warn' | 'skip' | 'fail'

export interface Check {
  id: string
  status: CheckStatus
  /** The shell and permission that a command of the self-test ran under. */
  subject?: Words
  message: Words
  /** Of a command that failed. */
  detail?: { command: string; expected: string; got: string }
  /** What to do about it. */
  fix?: Words
}

export interface ChecksRun {
  state: 'running' | 'cancelled' | 'done'
  /** How many there will be. Zero until that is known. */
  total: number
  checks: Check[]
  /** Once it is over: versions and results, without the user's name and home folder. */
  report?: Words
}

export const DETAIL_NAMES: Record<keyof NonNullable<Check['detail']>, Words> = {
  command: { en: 'Command', zh: '命令' },
  expected: { en: 'Expected', zh: '预期' },
  got: { en: 'Got', zh: '实际' },
}

export function summaryOf({ state, checks }: Pick<ChecksRun, 'state' | 'checks'>, language: Language): string {
  const [passed, failed, skipped, warned] = (['ok', 'fail', 'skip', 'warn'] as const).map(
    (status) => checks.filter((check) => check.status === status).length,
  )
  const isCancelled = state === 'cancelled'
  return language === 'zh'
    ? `${isCancelled ? '已取消。此前' : ''}通过 ${passed} 项，失败 ${failed} 项，未能运行 ${skipped} 项${warned ? `，警告 ${warned} 项` : ''}。`
    : `${isCancelled ? 'Cancelled. Until then: ' : ''}${passed} passed, ${failed} failed, ${skipped} could not run${warned ? `, ${warned} with a warning` : ''}.`
}
