import { readFileSync, writeFileSync } from 'node:fs'
import { setTimeout as pause } from 'node:timers/promises'
import { startDsh } from '../test/support/index.ts'
import { median, type Row } from './report.ts'

const MB = 1024 * 1024
const ROUNDS = 3
const LINE = 'a line of ordinary length, as a build or a test run would print it'

export async function measureFloods(): Promise<Row[]> {
  const runs = { ours: [], peer: [], oursLarge: [] }
  for (let round = 0; round < ROUNDS; round++) {
    runs.ours.push(await flood(1024, false))
    runs.peer.push(await flood(1024, true))
    runs.oursLarge.push(await flood(4096, false))
  }
  const medianOf = (side: string, key: string) => median(runs[side].map((run) => run[key]))
  return [
    {
      work: '1 GB of output, Linux',
      limit: 1.2,
      unit: 'ms',
      ours: medianOf('ours', 'ms'),
      peer: medianOf('peer', 'ms'),
    },
    {
      work: 'Peak memory growth at 1 GB',
      atMost: 100,
      unit: 'MB',
      ours: medianOf('ours', 'growthMb'),
      peer: medianOf('peer', 'growthMb'),
    },
    { work: 'Peak memory growth at 4 GB', atMost: 100, unit: 'MB', ours: medianOf('oursLarge', 'growthMb') },
  ]
}

/** In a DSH of its own, whose heap no earlier flood has grown. */
async function flood(megabytes: number, withoutPlugin: boolean) {
  await using dsh = await startDsh({ withoutPlugin })
  const agent = await dsh.createAgent()
  await agent.bash('true')
  await pause(1000)
  const memoryMb = (field: string) =>
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${dsh.pid}/status`, 'utf8'))[1]) / 1024
  // Resets the kernel's record of the peak.
  writeFileSync(`/proc/${dsh.pid}/clear_refs`, '5')
  const before = memoryMb('VmRSS')

  const { value, ms } = await agent.bash(`yes '${LINE}' | head -c ${megabytes * MB}; echo; echo end`, {
    timeoutMs: 600_000,
  })
  if (!value?.stdout.text.endsWith('\nend\n')) throw new Error('The flood did not end with its last line')
  return { ms, growthMb: memoryMb('VmHWM') - before }
}
