import { startDsh } from '../test/support/index.ts'
import type { Row } from './report.ts'
import { takeTurns } from './timing.ts'

/** The line holds the time at which it is printed. The way back from DSH to the benchmark counts too. */
export async function measureWaitFor(): Promise<Row[]> {
  await using dsh = await startDsh()
  const agent = await dsh.createAgent()
  async function trial(): Promise<number> {
    const command = 'sleep 0.1; echo "ready at $EPOCHREALTIME"; sleep 600'
    const { value, text } = await agent.bash(command, { wait_for: 'ready at [\\d.]+\\n' })
    const returnedAt = performance.timeOrigin + performance.now()
    if (!value?.matched) throw new Error(`wait_for gave ${JSON.stringify(text)}`)
    await agent.call('job_kill', { job_id: value.jobId })
    return returnedAt - Number(/ready at ([\d.]+)/.exec(text)[1]) * 1000
  }
  const [ours] = await takeTurns([trial], { rounds: 30, warmUps: 3, pauseMs: 100 })
  return [{ work: 'From a matching line to the return of `wait_for`', unit: 'ms', atMost: 20, ours }]
}
