import { join } from 'node:path'
import { expect, test } from 'vitest'
import { realShell } from '../../shell/real-shells.ts'
import { differingRows, ROWS } from './everyday.ts'

test('of at least 150 everyday commands, no more than one in twenty is refused', () => {
  expect(ROWS.length).toBeGreaterThanOrEqual(150)
  expect(ROWS.filter(({ isRefused }) => isRefused).length / ROWS.length).toBeLessThanOrEqual(0.05)
})

test.skipIf(process.platform !== 'linux')(
  "Linux's BusyBox gives the result of bash and GNU's tools, or refuses",
  { timeout: 120_000 },
  async () => {
    const { run, home } = await realShell('busybox')
    const [ours, theirs] = [join(home, 'ours'), join(home, 'theirs')]
    const rows = ROWS.filter(({ isWindowsOnly }) => !isWindowsOnly)
    expect(await differingRows(rows, (command) => run(command, { workdir: ours }), ours, theirs)).toEqual([])
  },
)
