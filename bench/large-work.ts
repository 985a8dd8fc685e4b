// Everyday work at a size where a cost for each item, or one that grows faster than the input, would show.
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { startDsh, type Agent, type Dsh } from '../test/support/index.ts'
import type { Row } from './report.ts'
import { checked, takeTurns, type Trial } from './timing.ts'

const PACE = { rounds: 5, warmUps: 1, pauseMs: 200 }
const HEREDOC_BYTES = 1_000_000
const FILES = 20_000
const LOG_BYTES = 48 * 1024 * 1024

export async function measureLargeWork(): Promise<Row[]> {
  await using dsh = await startDsh()
  await using peer = await startDsh({ withoutPlugin: true })
  const agent = await dsh.createAgent()
  const rowOf = async (work: string, limit: number, trials: Trial[]): Promise<Row> => {
    const [ours, other] = await takeTurns(trials, PACE)
    return { work, limit, unit: 'ms', ours, peer: other }
  }
  await dsh.updateSettings({ persistent: 'always' })
  const persistent = await dsh.createAgent()
  await persistent.turn()
  await dsh.updateSettings({ persistent: 'auto' })
  return [
    await rowOf("A 1 MB heredoc dense with `'` and `\\`, against a plain one", 3, [
      heredoc(dsh, agent, `it's a\\b 'c' \\'\n`),
      heredoc(dsh, agent, 'a plain line of\n'),
    ]),
    await rowOf('`rm -rf d/*` on 20,000 files, guarded against unguarded', 1.5, [
      removal(dsh, agent, true),
      removal(dsh, agent, false),
    ]),
    await rowOf('The same in a persistent shell', 1.5, [
      removal(dsh, persistent, true),
      removal(dsh, persistent, false),
    ]),
    await rowOf('`cat` of a 48 MB log, Linux', 1.5, [await printLog(dsh), await printLog(peer)]),
  ]
}

function heredoc(dsh: Dsh, agent: Agent, line: string): Trial {
  const body = line.repeat(HEREDOC_BYTES / line.length)
  return async () => {
    const ms = await checked(agent.bash(`cat >file <<'END'\n${body}END\necho ok`), 'the heredoc')
    if (statSync(join(dsh.workspace, 'file')).size !== body.length) throw new Error('The heredoc arrived changed')
    return ms
  }
}

function removal(dsh: Dsh, agent: Agent, safetyGuard: boolean): Trial {
  const folder = join(dsh.workspace, 'd')
  return async () => {
    await dsh.updateSettings({ safetyGuard })
    if (!existsSync(folder)) mkdirSync(folder)
    for (let index = 0; index < FILES; index++) writeFileSync(join(folder, `file-${index}`), '')
    const ms = await checked(agent.bash('rm -rf d/* && echo ok'), 'the removal')
    if (readdirSync(folder).length > 0) throw new Error('The removal left files')
    return ms
  }
}

async function printLog(dsh: Dsh): Promise<Trial> {
  const lines = Array.from(
    { length: 1000 },
    (_, index) => `2026-01-01T00:00:00Z INFO request ${index} served in 12 ms, 请求已完成\n`,
  ).join('')
  writeFileSync(join(dsh.workspace, 'log'), `${lines.repeat(LOG_BYTES / Buffer.byteLength(lines))}end\n`)
  const agent = await dsh.createAgent()
  return async () => {
    const { value, ms } = await agent.bash('cat log')
    if (!value?.stdout.text.endsWith('\nend\n')) throw new Error('The log did not end with its last line')
    return ms
  }
}
