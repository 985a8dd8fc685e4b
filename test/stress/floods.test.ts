import { copyFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { DEFAULT_OUTPUT_LIMITS } from '../../src/host/limits.ts'
import type { Agent } from '../support/index.ts'
import { expectNothingLeft, openRig, type Rig } from './rig.ts'
import { MB, TARGETS, type Target } from './targets.ts'

const MAX_SPILL_BYTES = DEFAULT_OUTPUT_LIMITS.fileBytes
const MAX_GROWTH_MB = 100
/** When garbage is collected varies from run to run. */
const GROWTH_NOISE_MB = 20
const MAX_STALL_MS = 1000

const LINE = 'An ordinary line of a build log, with 中文 in it'
const GBK = Buffer.from('bac30a', 'hex')
/** `share` is of the target's flood size. `shown` is how the flood's last bytes must read. */
const FLOODS = [
  { name: 'one line', unit: 'ab好', share: 0.3, shown: 'ab好ab好\n' },
  { name: 'CRLF lines', unit: 'a short line\r\n', share: 0.1, shown: 'a short line\n\n' },
  { name: 'colour codes', unit: '\x1b[31mred\x1b[0m plain\n', share: 0.1, shown: 'red plain\n\n' },
  { name: 'a progress bar', unit: '\r42% done', share: 0.1, shown: '42% done\n' },
  { name: 'a bar that changes', unit: '\r41% done\r42% done', share: 0.03, shown: '42% done\n' },
  { name: 'CR line ends', unit: 'ann,1\rbob,2\r', share: 0.03, shown: 'ann,1␍bob,2\n' },
  { name: 'NULs', unit: '\0', share: 0.1, shown: '␀␀\n' },
  { name: 'error lines', unit: 'a.c:1: error: again\n', share: 0.1, shown: 'error: again\n\n' },
  { name: 'UTF-16', unit: Buffer.from('a line 上\r\n', 'utf16le'), share: 0.1, shown: 'a line 上\n\n' },
  { name: 'short GBK lines', unit: GBK, share: 0.03, shown: '好\n好\n\n' },
  { name: 'GBK and UTF-8 by turns', unit: Buffer.concat([GBK, Buffer.from('中\n')]), share: 0.03, shown: '好\n中\n\n' },
]

describe.each(TARGETS)('floods on $name', (target) => {
  test.each(['fresh', 'persistent'] as const)(
    'lines in a %s shell cost no more memory at full size',
    async (flavour) => {
      await using rig = await openFloodRig(target)
      const agent = await rig.createAgent(flavour)
      const meter = await startMeter(rig)
      await flood(agent, `${LINE}\n`, target.floodBytes / 10, `${LINE}\n\n`)
      const small = await meter('a tenth of the lines')
      await flood(agent, `${LINE}\n`, target.floodBytes, `${LINE}\n\n`)
      const large = await meter('all the lines')
      expect(large.all).toBeLessThan(MAX_GROWTH_MB)
      expect(large.besidesYoung).toBeLessThan(small.besidesYoung + GROWTH_NOISE_MB)
    },
  )

  // A DSH each, since memory that an earlier flood took would hide this one's.
  test.each(FLOODS)('$name', async ({ name, unit, share, shown }) => {
    await using rig = await openFloodRig(target)
    const agent = await rig.createAgent('fresh')
    const meter = await startMeter(rig)
    await flood(agent, unit, target.floodBytes * share, shown)
    expect((await meter(name)).all).toBeLessThan(MAX_GROWTH_MB)
  })

  test('a job that prints without end stays capped, and ends with its agent', async () => {
    await using rig = await openFloodRig(target)
    const agent = await rig.createAgent('fresh')
    const meter = await startMeter(rig)
    const endless = target.isWine ? 'node flood.cjs 790a Infinity' : 'yes'
    const { jobId } = (await agent.bash(endless, { run_in_background: true })).value
    const spilled = () => rig.spillFiles().reduce((sum, name) => sum + statSync(join(rig.spillFolder, name)).size, 0)
    await expect.poll(spilled, { timeout: 120_000 }).toBeGreaterThan(MAX_SPILL_BYTES)
    await delay(target.floodBytes / MB / 0.2)

    expect((await agent.bash('echo meanwhile')).text).toBe('meanwhile\n')
    const { text } = await agent.call('job_output', { job_id: jobId })
    expect(text).toMatch(/^y\ny\n[^]*\[some output was dropped from memory.*\n\[status: running\]$/)
    expect(spilled()).toBeLessThan(MAX_SPILL_BYTES + 1000)
    expect((await meter('an endless job')).all).toBeLessThan(MAX_GROWTH_MB)
    await agent.dispose()
    await expectNothingLeft(rig)
  })

  /** Returns a function that checks the longest stall so far, and gives the peak growth in MB. */
  async function startMeter(rig: Rig) {
    await rig.memoryAfterGc()
    await rig.dsh.evaluate(watchPeaks)
    return async (label: string) => {
      const { growth, stallMs } = await rig.dsh.evaluate(() => (globalThis as any).readPeaks())
      const [all, besidesYoung] = growth.map((bytes) => Math.round(bytes / MB))
      console.log(
        `${target.name}, ${label}: grew by ${all} MB (${besidesYoung} besides young objects), longest stall ${stallMs} ms`,
      )
      expect.soft(stallMs).toBeLessThan(MAX_STALL_MS)
      return { all, besidesYoung }
    }
  }
})

async function openFloodRig(target: Target): Promise<Rig> {
  const rig = await openRig(target, { outputEncoding: 'gbk' })
  copyFileSync(join(import.meta.dirname, 'flood.cjs'), join(rig.dsh.workspace, 'flood.cjs'))
  return rig
}

async function flood(agent: Agent, unit: string | Buffer, bytes: number, shown: string): Promise<void> {
  const command = `node flood.cjs ${Buffer.from(unit).toString('hex')} ${bytes}`
  const { text } = await agent.bash(command, { timeoutMs: 600_000 })
  const tail = text
    .replace(/(?:\n\[output truncated|\[note: \d+ earlier|\[note: only the first).*\]\n/g, '')
    .slice(-200)
  expect(tail.slice(tail.lastIndexOf(shown))).toBe(`${shown}the end\n[exit code: 3]`)
  expect(Buffer.byteLength(text)).toBeLessThan(50_000)
}

/** Runs inside DSH. */
function watchPeaks(): void {
  const { getHeapSpaceStatistics } = process.getBuiltinModule('v8')
  // V8 may double the room for young objects at any collection, up to a fixed size, whatever the flood's.
  function sizes() {
    const young = getHeapSpaceStatistics().find((space) => space.space_name === 'new_space')!
    const all = process.memoryUsage.rss()
    return [all, all - young.physical_space_size]
  }
  const start = sizes()
  let [growth, stallMs, last] = [[0, 0], 0, performance.now()]
  function sample() {
    growth = sizes().map((size, index) => Math.max(growth[index], size - start[index]))
    stallMs = Math.max(stallMs, performance.now() - last)
    last = performance.now()
    return { growth, stallMs: Math.round(stallMs) }
  }
  setInterval(sample, 5).unref()
  Object.assign(globalThis, { readPeaks: sample })
}
