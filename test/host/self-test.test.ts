import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { trialsFor } from '../../src/diagnostics/self-test/trials.ts'
import { baseEnvironment } from '../support/environment.ts'
import { startDsh } from '../support/index.ts'

test('doctor --verify --url passes in every shell and mode, and leaves no trace in DSH', async () => {
  // An agent could have put a git there, so it must not be run outside the sandbox.
  const writable = mkdtempSync(join(tmpdir(), 'on-path-'))
  onTestFinished(() => rmSync(writable, { recursive: true }))
  writeFileSync(join(writable, 'git'), '#!/bin/sh\nexit 9\n', { mode: 0o755 })
  await using dsh = await startDsh({ env: { PATH: [writable, baseEnvironment().PATH].join(delimiter) } })
  const files = () =>
    [dsh.home, dsh.workspace]
      .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .flatMap((entry) => (entry.isFile() && !entry.parentPath.includes('profiles') ? entry.name : []))
  const before = files()

  const command = ['plugin', '--profile', 'web', 'exec', 'dsh-shell-switch', 'doctor', '--verify', '--json']
  const { exitCode, stdout, stderr } = await dsh.cli([...command, '--url', dsh.url])
  const { checks } = JSON.parse(stdout)
  expect(checks.filter(({ status }) => status !== 'ok' && status !== 'info')).toEqual([])
  for (const [mode, isConfined] of [
    ['Workspace Write', true],
    ['Full access', false],
  ] as const) {
    const passed = checks.filter(({ subject }) => subject?.startsWith('bash ') && subject.endsWith(mode))
    expect(passed.map(({ id }) => id)).toEqual(trialsFor({ isWindows: false, isConfined }).map(({ id }) => id))
  }
  expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/Checked \d+ of \d+/)])
  expect([files(), await dsh.evaluate((ctx) => ctx.get('agents').list().length)]).toEqual([before, 0])
})
