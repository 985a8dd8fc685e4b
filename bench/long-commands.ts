import { startDsh } from '../test/support/index.ts'
import type { Row } from './report.ts'

const BYTES = 1_000_000
/** A head, and the piece that fills the rest. An `exit` in front keeps them from running. */
const SHAPES = {
  'an unquoted heredoc of unclosed `$(`': ['absent <<E\n', '$( '],
  '`<<E`': ['absent ', '<<E '],
  'a heredoc of Chinese': ["absent <<'E'\n", '中文\n'],
  'short commands': ['', 'absent a/b; sleep 1\n'],
  'one long word': ['absent ', '{a,'],
}

/** The longest that DSH's event loop stands still during a call with a command of the largest size. */
export async function measureLongCommands(): Promise<Row[]> {
  await using dsh = await startDsh()
  const agent = await dsh.createAgent()
  await agent.bash('true | true; sleep 0')
  const rows: Row[] = []
  for (const [name, [head, piece]] of Object.entries(SHAPES)) {
    const command = `/bin/true; exit 7\n${head}${piece.repeat(BYTES / Buffer.byteLength(piece))}`
    await dsh.evaluate(watchStalls)
    const { value, text } = await agent.bash(command)
    if (value?.exitCode !== 7) throw new Error(`The command of ${name} did not run: ${text.slice(0, 200)}`)
    const ours = await dsh.evaluate(() => globalThis.benchLongestStall())
    rows.push({ work: `Longest stall, 1 MB of ${name}`, unit: 'ms', atMost: 100, ours })
  }
  return rows
}

/** Runs inside DSH. It counts the thread's own processor time, which other programs on the machine do not inflate. */
function watchStalls(): void {
  let [before, longestMs] = [process.threadCpuUsage(), 0]
  const timer = setInterval(() => {
    const { user, system } = process.threadCpuUsage(before)
    longestMs = Math.max(longestMs, (user + system) / 1000)
    before = process.threadCpuUsage()
  }, 1)
  globalThis.benchLongestStall = () => (clearInterval(timer), longestMs)
}
