import { spawnSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatTime, readTime, zoneNamed } from '../../../src/command/applets/clock.ts'

const FORMAT = '%s %F %T %z %a %A %b %B %C %e %g %G %I %j %k %l %p %P %q %u %U %V %w %W %y %-d %_m %^a %5Y %3N %:z'
/** A Thursday. */
const NOW = Date.parse('2026-12-31T20:30:00Z')

function dateIn(zoneName: string, text: string, format = FORMAT) {
  const zone = zoneNamed(zoneName)
  const instant = readTime(text, zone, NOW)
  return instant === undefined ? '' : formatTime(format, instant, zone)
}

test.skipIf(process.platform !== 'linux')("seeded times read and print as with GNU's date", async () => {
  const day = fc.tuple(
    fc.integer({ min: 1950, max: 2060 }),
    fc.integer({ min: 1, max: 12 }),
    fc.integer({ min: 1, max: 31 }),
  )
  const rest = fc.constantFrom(
    ...'| 7:05|T23:59:58Z| 12:00 +0530| 12:30am| 5pm| +1 month -1 day| 2 years ago| next week'.split('|'),
    ...' 18:00 +1 day| -90 minutes| 09:00 UTC| yesterday'.split('|'),
  )
  const zone = fc.constantFrom('UTC', 'CST-8', 'EST5', 'IST-5:30')
  for (const [parts, more, TZ] of await fc.sample(fc.tuple(day, rest, zone), { seed: 3, numRuns: 200 })) {
    const text = parts.map((part) => String(part).padStart(2, '0')).join('-') + more
    const gnu = spawnSync('date', ['-d', text, `+${FORMAT}`], { env: { TZ }, encoding: 'utf8' })
    expect(dateIn(TZ, text), `${TZ} ${text}`).toBe(gnu.stdout.trimEnd())
  }
})

test.each([
  ['Asia/Shanghai', 'today', '2027-01-01 04:30 CST'],
  ['Asia/Shanghai', 'last friday', '2026-12-25 00:00 CST'],
  ['UTC', 'next thursday', '2027-01-07 00:00 UTC'],
  ['UTC', '3 days ago', '2026-12-28 20:30 UTC'],
  ['UTC', 'Feb 3', '2026-02-03 00:00 UTC'],
  ['America/New_York', '2024-03-09 12:00 tomorrow', '2024-03-10 12:00 EDT'],
  ['America/New_York', '2024-03-09 12:00 24 hours', '2024-03-10 13:00 EDT'],
  ['UTC', '2023-02-29', ''],
  ['UTC', '@99999999999999999', ''],
])('in %s, %s is %j', (zone, text, expected) => {
  expect(dateIn(zone, text, '%F %R %Z')).toBe(expected)
})

test('what is not understood is refused', () => {
  expect(() => dateIn('UTC', 'first friday')).toThrow('here -d takes')
  expect(() => dateIn('UTC', 'now', '%Ey')).toThrow('no %E')
})
