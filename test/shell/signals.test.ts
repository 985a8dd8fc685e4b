import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { killScript } from '../../src/shell/process-tree.ts'

const STATS = { 10: '(bash) S 1 10', 11: '(a) b) S 10 10', 12: '(orphan) S 1 10', 20: '(other) S 1 20' }

test.skipIf(process.platform === 'win32').each(['\n', ''])('finds the victims where /proc lines end in %j', (end) => {
  const root = mkdtempSync(join(tmpdir(), 'proc-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  for (const [pid, stat] of Object.entries(STATS)) {
    mkdirSync(join(root, pid))
    writeFileSync(join(root, pid, 'stat'), `${pid} ${stat} 0 0${end}`)
  }
  const script = killScript(10).replace('/proc/$$/', '10/').replaceAll('/proc/', '')
  const printed = execFileSync('bash', ['--norc', '-c', `kill() { echo "$*"; }; sleep() { :; }; ${script}`], {
    cwd: root,
  })
  expect(String(printed)).toBe('-TERM 10 11 12\n-KILL 10 11 12\n')
})
