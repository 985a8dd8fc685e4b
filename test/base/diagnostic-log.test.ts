import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { DiagnosticLog, MAX_LOG_BYTES } from '../../src/base/diagnostic-log.ts'
import { systemClock } from '../../src/base/clock.ts'
import { Machine } from '../../src/base/machine.ts'
import { FULL, pluginHost } from '../tools/plugin-host.ts'

function openLog(chosen: (home: string) => string = () => '') {
  const home = mkdtempSync(join(tmpdir(), 'log-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const environment = { HOME: home, USERPROFILE: home, DSH_GIT_BASH_DIAG_FILE: chosen(home) }
  const warnings: string[] = []
  const log = new DiagnosticLog(new Machine(process.platform, environment, undefined, systemClock), (text) =>
    warnings.push(text),
  )
  return { log, home, warnings }
}

test.each([20, 1000])(
  'in bursts of %i it stays within its bound, in whole lines that end with the newest',
  async (burst) => {
    const { log } = openLog()
    for (let index = 1; index <= 1000; index++) {
      log.record('event', { index, text: '中\n'.repeat(index % 100 === 0 ? 200_000 : 200) })
      if (index % burst > 0) continue
      await log.flush()
      expect(readFileSync(log.path).length).toBeLessThanOrEqual(MAX_LOG_BYTES)
    }
    const lines = readFileSync(log.path, 'utf8').trimEnd().split('\n')
    expect(lines.length).toBeGreaterThan(50)
    expect(lines.map((line) => JSON.parse(line).index)).toEqual(lines.map((_, at) => 1001 - lines.length + at))
  },
)

test.each(['HOME/a b.log', ' "HOME/a b.log" ', "'HOME/a b.log'", '~/a b.log'])('DSH_GIT_BASH_DIAG_FILE=%s', (text) => {
  const { log, home } = openLog((folder) => text.replace('HOME', () => folder))
  expect(log.path).toBe(join(home, 'a b.log'))
})

test('a log that cannot be written says so once', async () => {
  const { log, home, warnings } = openLog()
  writeFileSync(join(home, '.dsh'), '')
  for (const event of ['one', 'two']) {
    log.record(event, {})
    await log.flush()
  }
  expect(warnings).toEqual([expect.stringContaining('cannot write the diagnostic log')])
})

test('it holds a decision once, and an escalation without its command', async () => {
  const { host, run, unload, log } = await pluginHost()
  const agent = await host.createAgent()
  host.approval.answer = 'allowed-once'
  await run(agent, 'echo hunter2', { sandbox_permissions: FULL, justification: 'hunter2' })
  await unload()
  expect(log().match(/"event":"(decision|escalation)"/g)).toEqual(['"event":"decision"', '"event":"escalation"'])
  expect(log()).not.toContain('hunter2')
})
