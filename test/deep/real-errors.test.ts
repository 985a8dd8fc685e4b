// Plays errors of real libraries through the whole fence. docs/deep-mode.md has the method and these figures.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { afterFailure } from '../../src/deep/fence/streak.ts'
import { failureIn } from '../../src/deep/fence/verdict.ts'

const read = (...path: string[]) => readFileSync(join(import.meta.dirname, '..', ...path), 'utf8')
const CASES = ['first', 'second']
  .flatMap((name) => read('fixtures', 'deep', 'errors', `${name}.jsonl`).trim().split('\n'))
  .map((line) => JSON.parse(line))
const MACHINE = { parameters: {}, workspace: '/home/me/project', plugins: ['dsh-tool'], isService: () => false }

/** The call at which a tool that has never worked is disabled, or 0. */
function disablingCall({ calls }): number {
  let record
  const at = calls.findIndex(({ args, error }) => {
    const failure = failureIn({ isError: true, error: { message: error } }, { args, ...MACHINE })
    record = (failure && afterFailure('tool', record, failure, false)) ?? record
    return record?.disabled
  })
  return at + 1
}

function tally(label: string) {
  const calls = CASES.filter((entry) => entry.label === label).map(disablingCall)
  const count = (wanted: number) => calls.filter((call) => call === wanted).length
  return { all: calls.length, atOnce: count(1), repeated: count(3), kept: count(0) }
}

test('no healthy tool is disabled at once and at most 5 % by repetition, and at least 90 % of broken ones are', () => {
  const [healthy, broken] = [tally('healthy'), tally('broken')]
  expect(healthy.atOnce).toBe(0)
  expect(healthy.repeated / healthy.all).toBeLessThanOrEqual(0.05)
  expect((broken.atOnce + broken.repeated) / broken.all).toBeGreaterThanOrEqual(0.9)

  const manual = read('..', 'docs', 'deep-mode.md')
  expect(manual).toContain(`| Healthy | ${Object.values(healthy).join(' | ')} |`)
  expect(manual).toContain(`| Broken | ${Object.values(broken).join(' | ')} |`)
})
